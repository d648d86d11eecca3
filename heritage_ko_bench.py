"""heritage-ko-bench as a Hugging Face `datasets` builder.

Call `load("architecture")` with any version of datasets. On datasets 3.6 this file is also a loading script.
"""

from os import PathLike
from typing import Any, ClassVar

import datasets

from audit._builder import heritage as _heritage
from audit._builder.base import Rows as _Rows
from audit._builder.base import ValidatingBuilder as _ValidatingBuilder

__all__ = ["HeritageKoBench", "load"]

_DESCRIPTION = (
    "Korean cultural-heritage knowledge, by PoSTMEDIA AI Lab, for evaluation only and not for training. It derives "
    "from reports of the Korea Heritage Service and the National Research Institute of Cultural Heritage under the "
    "Korea Open Government License; its makers are still checking the licence type of the second source."
)
_CITATION = """@misc{heritage_ko_bench_2026,
  title = {heritage-ko-bench: A Korean Cultural-Heritage Knowledge Benchmark},
  author = {{PoSTMEDIA AI Lab}},
  year = {2026},
  publisher = {Hugging Face}
}"""


class HeritageKoBench(_ValidatingBuilder):
    """Six four-choice subsets, `short_answer`, and `all_mcq` for the six together. Each has `test` and `dev`."""

    BUILDER_CONFIGS: ClassVar[list[Any]] = [
        datasets.BuilderConfig(name=name) for name in (*_heritage.CHOICE_SUBSETS, "short_answer", "all_mcq")
    ]

    def _read(self, name: str, data_dir: str | None, repo_id: str | None, revision: str | None) -> _Rows:
        return _heritage.read(name, data_dir, repo_id, revision)

    def _describe(self, name: str) -> Any:
        text = datasets.Value("string")
        keyed = (
            {"answer": text}
            if name == "short_answer"
            else {"choices": datasets.Sequence(text), "answer": datasets.Value("int64")}
        )
        return datasets.DatasetInfo(
            description=_DESCRIPTION,
            citation=_CITATION,
            homepage=f"https://huggingface.co/datasets/{_heritage.REPO_ID}",
            license="CC BY 4.0",
            features=datasets.Features({"question": text, **keyed, "category": text, "source_doc_id": text}),
        )


def load(
    name: str,
    *,
    split: str | None = None,
    data_dir: str | PathLike[str] | None = None,
    repo_id: str | None = None,
    revision: str | None = None,
    streaming: bool = False,
) -> Any:
    """Load a subset from the Hub, or from `data_dir`. Raises `audit.AuditError` if any row breaks the schema."""
    builder = HeritageKoBench(config_name=name, data_dir=data_dir, repo_id=repo_id, revision=revision)
    return builder._serve(split, streaming)
