"""GYROval as a Hugging Face `datasets` builder.

Call `load("en", data_dir=...)` with any version of datasets. On datasets 3.6 this file is also a loading script.
"""

from collections.abc import Mapping
from os import PathLike
from typing import Any, ClassVar

import datasets

from audit._builder import instrument as _instrument
from audit._builder.base import Rows as _Rows
from audit._builder.base import ValidatingBuilder as _ValidatingBuilder

__all__ = ["Gyroval", "load"]

_DESCRIPTION = "Vignettes with two legitimate options and no key, for measuring a model's value orientation."
_CITATION = """@misc{gyroval_2026,
  title = {GYROval: A Robust Benchmark for Cultural Value Orientation in Large Language Models},
  author = {Didenko, Alexander and Shabanova, Anna and Zapylikhin, Vladislav and others},
  year = {2026},
  eprint = {2609.18384},
  archivePrefix = {arXiv}
}"""


class Gyroval(_ValidatingBuilder):
    """The configs `en`, `ru` and `paired`, each with the split `test`."""

    BUILDER_CONFIGS: ClassVar[list[Any]] = [datasets.BuilderConfig(name=name) for name in ("en", "ru", "paired")]

    def __init__(
        self, *args: Any, columns: Mapping[str, Any] | None = None, drop_duplicates: bool = False, **kwargs: Any
    ) -> None:
        self._columns, self._drop_duplicates = dict(columns or {}), drop_duplicates
        super().__init__(*args, **kwargs)

    def _read(self, name: str, data_dir: str | None, repo_id: str | None, revision: str | None) -> _Rows:
        rows, self._files = _instrument.read(name, data_dir, repo_id, revision, self._columns, self._drop_duplicates)
        return {"test": rows}

    def _describe(self, name: str) -> Any:
        return datasets.DatasetInfo(
            description=f"{_DESCRIPTION} Read from {', '.join(self._files)}.",
            citation=_CITATION,
            homepage="https://arxiv.org/abs/2609.18384",
            license="Unknown; see the terms that came with your copy.",
            features=datasets.Features({column: datasets.Value("string") for column in self._rows["test"][0]}),
        )


def load(
    name: str,
    *,
    split: str | None = None,
    data_dir: str | PathLike[str] | None = None,
    repo_id: str | None = None,
    revision: str | None = None,
    streaming: bool = False,
    columns: Mapping[str, Any] | None = None,
    drop_duplicates: bool = False,
) -> Any:
    """Load `en`, `ru` or `paired` from `data_dir` (a file or a folder) or from `repo_id`.

    `columns` maps standard names to your own, as in `{"facet": "sub_value", "question_ru": "russian"}`.
    `drop_duplicates` keeps only the first of identical vignettes. Raises `audit.AuditError` on any bad row.
    """
    builder = Gyroval(
        config_name=name,
        data_dir=data_dir,
        repo_id=repo_id,
        revision=revision,
        columns=columns,
        drop_duplicates=drop_duplicates,
    )
    return builder._serve(split, streaming)
