"""The one error that users see."""


class AuditError(Exception):
    """The job could not be done. The message gives the place, the cause and a next step."""


def missing_extra(purpose: str, extra: str) -> AuditError:
    return AuditError(f"{purpose} needs the '{extra}' extra. In a clone of benchlint, run: pip install '.[{extra}]'")
