"""Model back ends. Each is imported only when it is chosen."""

from audit._models.backend import KEY_VARIABLE, CachedModel
from checks._core import AuditError, Encoder, Progress, silent


def open_model(
    spec: str, base_url: str | None = None, progress: Progress = silent, key_variable: str = KEY_VARIABLE
) -> CachedModel:
    kind, _, name = spec.partition(":")
    if kind == "openai" and name:
        from audit._models.remote import RemoteBackend

        return CachedModel(RemoteBackend(name, base_url, key_variable), progress)
    if kind != "hf" or not name:
        raise AuditError(f"model {spec!r} must be hf:NAME_OR_FOLDER or openai:NAME.")
    if base_url:
        raise AuditError(f"{spec} runs on this machine and takes no --base-url. For a server, use openai:{name}.")
    from audit._models.weights import require

    require("An hf: model", "torch", "transformers")
    from audit._models.local import LocalBackend

    return CachedModel(LocalBackend(name), progress)


def open_encoder(name: str, progress: Progress = silent) -> Encoder:
    from audit._models.encoder import SentenceEncoder

    return SentenceEncoder(name, progress)
