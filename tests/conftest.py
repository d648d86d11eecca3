import os

import pytest

from tests.helpers import write

os.environ.setdefault("HF_UPDATE_DOWNLOAD_COUNTS", "0")
os.environ.setdefault("HF_HUB_DISABLE_TELEMETRY", "1")
# Two test workers share two cores.
os.environ.setdefault("OMP_NUM_THREADS", "1")


@pytest.fixture(autouse=True)
def _own_cache(tmp_path_factory, monkeypatch):
    monkeypatch.setenv("BENCHLINT_CACHE", str(tmp_path_factory.mktemp("cache")))
    monkeypatch.delenv("BENCHLINT_DEBUG", raising=False)


@pytest.fixture
def profile(tmp_path):
    return lambda text: write(tmp_path / "profiles" / "profile.toml", text)
