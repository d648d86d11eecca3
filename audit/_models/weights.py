"""Naming the exact weights behind a model's name."""

import json
from importlib.util import find_spec
from pathlib import Path
from typing import Any

from checks._core import AuditError, digest, missing_extra


def require(purpose: str, *modules: str) -> None:
    if not all(map(find_spec, modules)):
        raise missing_extra(purpose, "models")


def revision(name: str) -> str:
    """The Hub commit; or for a folder, a hash of its files' sizes and times, since hashing weights takes minutes."""
    folder = Path(name).expanduser()
    if folder.is_dir():
        files = sorted(path for path in folder.rglob("*") if path.is_file())
        return digest(
            *(f"{path.relative_to(folder)}:{path.stat().st_size}:{path.stat().st_mtime_ns}" for path in files)
        )
    from huggingface_hub import hf_hub_download

    try:
        return Path(hf_hub_download(name, "config.json")).parent.name
    except Exception as error:  # The Hub client raises a dozen kinds, from two HTTP libraries.
        cause = str(error).strip().partition("\n")[0]
        raise AuditError(f"model {name!r} is no folder, and could not be fetched from the Hub: {cause}") from None


def read_config(name: str) -> dict[str, Any]:
    """A model's settings, without waiting for transformers."""
    from huggingface_hub import hf_hub_download

    folder = Path(name).expanduser()
    path = folder / "config.json" if folder.is_dir() else Path(hf_hub_download(name, "config.json"))
    return dict(json.loads(path.read_bytes())) if path.is_file() else {}


def quiet_transformers() -> None:
    from transformers.utils import logging

    logging.set_verbosity_error()
    logging.disable_progress_bar()
