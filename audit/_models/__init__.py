"""Model back ends. Each is imported only when it is chosen."""

from audit._models.backend import BackedModel
from audit._models.weights import require
from checks._core import AuditError, Model, Progress, silent


def open_model(spec: str, progress: Progress = silent) -> Model:
    kind, _, name = spec.partition(":")
    if kind == "hf" and name:
        require("An hf: model", "torch", "transformers")
        from audit._models.local import LocalBackend

        return BackedModel(LocalBackend(name), progress)
    raise AuditError(f"model {spec!r} must be hf:NAME_OR_FOLDER.")
