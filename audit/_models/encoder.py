"""Sentence embeddings from sentence-transformers, through the cache."""

from collections.abc import Mapping, Sequence
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np

from audit._cache import cache_key, open_cache
from audit._models.weights import quiet_transformers, require, revision
from checks._core import AuditError, Progress

_BATCH = 256


class SentenceEncoder:
    def __init__(self, name: str, progress: Progress) -> None:
        require("--encoder", "sentence_transformers")
        name = name.removeprefix("hf:")
        self._name = name if "/" in name or Path(name).is_dir() else f"sentence-transformers/{name}"
        self._progress = progress
        self.identity: Mapping[str, str] = {"name": self._name, "revision": revision(self._name)}

    @cached_property
    def _model(self) -> Any:
        from sentence_transformers import SentenceTransformer

        quiet_transformers()
        try:
            return SentenceTransformer(self._name)
        except (OSError, ValueError) as error:
            raise AuditError(
                f"the encoder {self._name} could not be loaded: {str(error).strip().splitlines()[0]}"
            ) from None

    def encode(self, texts: Sequence[str]) -> Any:
        keys = {text: cache_key("embedding", dict(self.identity), text) for text in texts}
        with open_cache() as cache:
            known = cache.get(list(keys.values()))
            missing = sorted((text for text, key in keys.items() if key not in known), key=len)
            with self._progress(self._name, len(missing)) as advance:
                for start in range(0, len(missing), _BATCH):
                    batch = missing[start : start + _BATCH]
                    vectors = self._model.encode(batch, normalize_embeddings=True, show_progress_bar=False)
                    fresh = {
                        keys[text]: vector.astype("<f4").tobytes() for text, vector in zip(batch, vectors, strict=True)
                    }
                    cache.put(fresh.items())
                    known |= fresh
                    advance(len(batch))
        return np.stack([np.frombuffer(known[keys[text]], dtype="<f4") for text in texts])
