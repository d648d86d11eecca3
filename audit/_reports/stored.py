"""A JSON report, read back."""

import json
import re
from collections import Counter
from pathlib import Path
from typing import Any

from pydantic import BaseModel, ValidationError

from audit._reports.as_json import SCHEMA_VERSION
from checks._core import AuditError, Benchmark, Location, Severity, Status
from checks._text.comparable import data_hash


class StoredCase(BaseModel):
    message: str
    fingerprint: str
    locations: list[Location]
    evidence: dict[str, Any]


class StoredFinding(StoredCase):
    severity: Severity
    hint: str
    waiver: str | None
    size: float | None
    cases: list[StoredCase] = []
    """Each open case, where several were folded into this finding."""

    @property
    def is_folded(self) -> bool:
        return bool(re.match(r"[\d,]+ cases, the first: ", self.message))


class StoredResult(BaseModel):
    check: str
    status: Status
    reason: str | None
    examined: int
    summary: str
    metrics: dict[str, Any]
    findings: list[StoredFinding]

    @property
    def has_run(self) -> bool:
        return self.status in ("passed", "flagged", "inconclusive")


class StoredFile(BaseModel):
    path: str
    sha256: str


class StoredSettings(BaseModel):
    seed: int
    model: dict[str, str] | None
    encoder: dict[str, str] | None = None
    documents: int | None = None
    corpus: str | None = None


class StoredReport(BaseModel):
    path: Path
    schema_version: int
    source: str
    data_hash: str | None = None
    """Absent from the reports of the first release."""
    files: list[StoredFile]
    settings: StoredSettings
    results: list[StoredResult]

    def require_same_data(self, benchmark: Benchmark) -> None:
        if self.data_hash != data_hash(benchmark):
            self.same_files(benchmark)

    def same_files(self, benchmark: Benchmark) -> dict[str, str]:
        """Each file's present name. Rows are named by their place, so the files must be the same to the byte."""
        theirs = sorted(self.files, key=lambda file: (file.sha256, file.path))
        ours = sorted(benchmark.files, key=lambda file: (file.sha256, file.path))
        if Counter(file.sha256 for file in theirs) != Counter(file.sha256 for file in ours):
            raise AuditError(
                f"{self.path} is a report of other data: the files of {self.source}, as they were then, are not "
                f"those of {benchmark.name}. Write it again with `benchlint check --report`."
            )
        return {old.path: new.path for old, new in zip(theirs, ours, strict=True)}


class StoredScore(BaseModel):
    model: str
    subset: str | None
    kind: str
    accuracy: float
    interval: tuple[float, float]
    items: int


class StoredCalls(BaseModel):
    model: str
    settings: list[str]
    versions: list[str]


class StoredScores(BaseModel):
    """The report of `benchlint score`."""

    path: Path
    data_hash: str
    obstacles: list[str]
    scores: list[StoredScore]
    calls: list[StoredCalls]

    def require_same_data(self, benchmark: Benchmark) -> None:
        if self.data_hash != data_hash(benchmark):
            raise AuditError(f"{self.path} is a report of other data than {benchmark.name}. Score the models again.")
        if self.obstacles:
            raise AuditError(f"{self.path} is of an incomplete run: {self.obstacles[0]}")


Stored = StoredReport | StoredScores


def read_report(path: Path) -> Stored:
    try:
        content = json.loads(path.read_bytes())
        if content["schema_version"] > SCHEMA_VERSION:
            raise AuditError(f"{path} was written by a newer benchlint. Upgrade, or write it again.")
        return (StoredScores if "reliability" in content else StoredReport).model_validate(content | {"path": path})
    except OSError as error:
        raise AuditError(
            f"{path}: {error.strerror}. Write a report with `benchlint check --report FILE.json`."
        ) from None
    except (ValidationError, ValueError, KeyError, TypeError):
        raise AuditError(
            f"{path} is not a JSON report of `benchlint check` or `score`. Write one with --report FILE.json."
        ) from None
