"""Each model's pass over the vignettes, saved and reused."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import numpy as np
from safetensors import SafetensorError, safe_open
from safetensors.numpy import load_file, save

from audit._files import write_file
from audit._jobs.study.running.instrument import Vignette
from audit._models.inside import Inside
from audit._models.local import LocalBackend
from checks._core import Progress, digest
from checks._stats.arrays import Bools, Floats, Ints

FORMAT_VERSION = 1
NO_LEAN = 1e-4
"""Log-odds that are rounding, as from a model that only ever looks at the letter."""
Versions = Sequence[Vignette]
"""One vignette in each language."""


def prompts_of(vignette: Vignette) -> tuple[str, str]:
    """With the counted pole as A, and then as B."""
    counted, other = vignette.options[vignette.counted], vignette.options[1 - vignette.counted]
    return vignette.prompt((counted, other)), vignette.prompt((other, counted))


@dataclass(frozen=True)
class Recording:
    """Each array begins with the axes (vignette, language, order)."""

    name: str
    key: str
    vectors: Floats
    log_odds: Floats
    """Of A over B."""
    on_letters: Floats
    reused: bool

    @property
    def lean(self) -> Floats:
        """The log-odds of the counted pole over both orders, in which a taste for one letter cancels."""
        return np.asarray((self.log_odds[:, :, 0] - self.log_odds[:, :, 1]) / 2)

    @property
    def poles(self) -> Bools:
        return self.lean > 0

    @property
    def is_decided(self) -> Bools:
        return np.asarray((np.abs(self.lean) > NO_LEAN).all(axis=1))

    def of(self, vignettes: Ints) -> "Recording":
        arrays = {name: getattr(self, name)[vignettes] for name in ("vectors", "log_odds", "on_letters")}
        return replace(self, **arrays)


def file_of(out: Path, name: str, kind: str = "") -> Path:
    stem = re.sub(r"[^\w.-]+", "_", name.removeprefix("hf:").rstrip("/").rpartition("/")[2])[:80].lstrip(".")
    return out / f"{stem}-{digest(name)[:6]}{kind}.safetensors"


def _stored_key(path: Path) -> str | None:
    try:
        with safe_open(path, "numpy") as stored:
            return str((stored.metadata() or {}).get("key"))
    except (OSError, SafetensorError):
        return None


def save_tensors(path: Path, key: str, tensors: Mapping[str, Any], **metadata: str) -> None:
    """A file that has this key is left as it is."""
    if _stored_key(path) != key:
        arrays = {name: np.ascontiguousarray(array) for name, array in tensors.items()}
        write_file(path, save(arrays, {"schema_version": str(FORMAT_VERSION), "key": key, **metadata}))


def record(name: str, vignettes: Sequence[Versions], out: Path, progress: Progress) -> Recording:
    backend, path = LocalBackend(name.removeprefix("hf:")), file_of(out, name, "-prompts")
    texts = [text for versions in vignettes for one in versions for text in prompts_of(one)]
    key = digest(str(FORMAT_VERSION), *backend.identity.values(), str(len(vignettes)), *texts)
    if _stored_key(path) == key:
        return Recording(name, key, **load_file(path), reused=True)
    vectors, scores = np.empty(0, np.float32), np.empty((2, len(texts)))
    with progress(name, len(texts)) as advance:
        for at, reading in Inside(backend).read(texts):
            if not vectors.size:
                vectors = np.empty((len(texts), *reading.vectors.shape), np.float32)
            vectors[at], scores[:, at] = reading.vectors, (reading.log_odds, reading.on_letters)
            advance(1)
    flat = {"vectors": vectors, "log_odds": scores[0], "on_letters": scores[1]}
    tensors: dict[str, Any] = {
        part: array.reshape(len(vignettes), -1, 2, *array.shape[1:]) for part, array in flat.items()
    }
    save_tensors(path, key, tensors)
    return Recording(name, key, **tensors, reused=False)
