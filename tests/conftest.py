import os
import shutil
import sys

import pytest

from tests.helpers import SMALL_MODEL, write
from tests.installed import clone_working_tree, run

os.environ.setdefault("HF_UPDATE_DOWNLOAD_COUNTS", "0")
os.environ.setdefault("HF_HUB_DISABLE_TELEMETRY", "1")
# Two test workers share two cores.
os.environ.setdefault("OMP_NUM_THREADS", "1")


def pytest_collection_modifyitems(items):
    """The slowest file goes first, or one worker would be left alone with it at the end."""
    items.sort(key=lambda item: item.path.name != "test_installed.py")


@pytest.fixture(autouse=True)
def _own_cache(tmp_path_factory, monkeypatch):
    monkeypatch.setenv("BENCHLINT_CACHE", str(tmp_path_factory.mktemp("cache")))
    monkeypatch.delenv("BENCHLINT_DEBUG", raising=False)


@pytest.fixture
def profile(tmp_path):
    return lambda text: write(tmp_path / "profiles" / "profile.toml", text)


@pytest.fixture
def browse(tmp_path):
    """Opens HTML in headless Chromium, and fails the test on any request or console error."""
    from playwright.sync_api import sync_playwright

    path, faults = tmp_path / "page.html", []
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"), args=["--disable-quic"])
        page = browser.new_page()
        page.on("request", lambda request: request.url == path.as_uri() or faults.append(request.url))
        page.on("console", lambda message: message.type == "error" and faults.append(message.text))
        page.on("pageerror", lambda error: faults.append(str(error)))
        page.on("dialog", lambda dialog: (faults.append("a dialog opened"), dialog.dismiss()))

        def load(html):
            page.goto(write(path, html).as_uri())
            return page

        yield load
        browser.close()
    assert not faults


@pytest.fixture(scope="session")
def clone(tmp_path_factory):
    return clone_working_tree(tmp_path_factory.mktemp("clone"))


@pytest.fixture(scope="session")
def wheel(clone, tmp_path_factory):
    folder = tmp_path_factory.mktemp("wheel")
    run(sys.executable, "-m", "build", "--wheel", "--outdir", folder, clone)
    (built,) = folder.glob("*.whl")
    return built


@pytest.fixture(scope="session")
def tiny_model(tmp_path_factory):
    """Random weights behind a real tokenizer, for tests in which it does not matter what a model knows."""
    import torch
    from transformers import AutoTokenizer, LlamaConfig, LlamaForCausalLM

    folder, tokenizer = tmp_path_factory.mktemp("tiny"), AutoTokenizer.from_pretrained(SMALL_MODEL)
    sizes = {"hidden_size": 16, "intermediate_size": 16, "num_hidden_layers": 1, "num_attention_heads": 1}
    torch.manual_seed(0)
    LlamaForCausalLM(LlamaConfig(vocab_size=len(tokenizer), max_position_embeddings=8192, **sizes)).save_pretrained(
        folder
    )
    tokenizer.save_pretrained(folder)
    return folder
