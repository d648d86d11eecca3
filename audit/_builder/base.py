"""A `datasets` builder whose rows are read and validated before it exists."""

import json
from abc import abstractmethod
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

import datasets

from checks._core import AuditError, digest, suggestion

Rows = Mapping[str, Sequence[dict[str, Any]]]
"""Rows by split."""


class ValidatingBuilder(datasets.GeneratorBasedBuilder):
    """Validating here keeps errors clear: `datasets` wraps any raised while generating in a generic one."""

    def __init__(
        self,
        cache_dir: str | None = None,
        *,
        config_name: str | None = None,
        data_dir: Any = None,
        repo_id: str | None = None,
        revision: str | None = None,
        **kwargs: Any,
    ) -> None:
        names = [config.name for config in self.BUILDER_CONFIGS]
        if config_name not in names:
            near = suggestion(str(config_name), names)
            every = f" All: {', '.join(names)}." if near.startswith("Did") else ""
            raise AuditError(f"there is no config {config_name!r}. {near}{every}")
        if kwargs.get("data_files") or (data_dir is not None and (repo_id or revision)):
            raise AuditError("give either data_dir, or repo_id and revision; data_files is not used.")
        assert config_name
        self._rows = self._read(config_name, None if data_dir is None else str(data_dir), repo_id, revision)
        # datasets finds its cache by this hash alone. The rows are the outcome of both the data and the code.
        kwargs["hash"] = digest(json.dumps(self._rows), datasets.__version__, repr(self._describe(config_name)))
        super().__init__(cache_dir=cache_dir, config_name=config_name, **kwargs)

    @abstractmethod
    def _read(self, name: str, data_dir: str | None, repo_id: str | None, revision: str | None) -> Rows: ...

    @abstractmethod
    def _describe(self, name: str) -> Any:
        """The config's `DatasetInfo`."""

    def _info(self) -> Any:
        return self._describe(self.config.name)

    def _split_generators(self, dl_manager: Any) -> list[Any]:
        return [datasets.SplitGenerator(name=split, gen_kwargs={"split": split}) for split in self._rows]

    def _generate_examples(self, split: str) -> Iterator[tuple[int, dict[str, Any]]]:
        yield from enumerate(self._rows[split])

    def _serve(self, split: Any, streaming: bool) -> Any:
        if isinstance(split, str) and split.isidentifier() and split not in (*self._rows, "all"):
            raise AuditError(f"there is no split {split!r}. {suggestion(split, self._rows)}")
        if streaming:
            return self.as_streaming_dataset(split=split)
        self.download_and_prepare()
        return self.as_dataset(split=split)
