"""Dataset repositories on the Hugging Face Hub."""

import glob
import logging
import re
from collections.abc import Mapping
from fnmatch import fnmatch
from pathlib import Path, PurePosixPath

from audit._profile.model import FILE_NAME
from audit._sources.discovery.files import why_never_data
from audit._sources.discovery.keys_files import is_keys_name
from audit._sources.formats.limits import FILE_BYTES
from checks._core import AuditError
from checks._core.benchmark import UnreadFile

PREFIX = "hf://"
_ADDRESS = re.compile(r"hf://datasets/([\w.-]+/[\w.-]+)(?:@(refs/(?:pr|convert)/\w+|[^/]+))?(?:/(.*))?")
_SECONDS = 10


def split_address(address: str) -> tuple[str, str, str]:
    """The repository, the revision and any path inside it."""
    if not (match := _ADDRESS.fullmatch(address)) or ".." in (match[3] or ""):
        raise AuditError(f"{address}: a Hub address is hf://datasets/OWNER/NAME, perhaps with @REVISION and a path.")
    return match[1], match[2] or "main", match[3] or ""


def download(repo_id: str, revision: str = "main", inside: str = "") -> tuple[Path, list[UnreadFile]]:
    """The folder that holds the repository's data files, in the Hub's own cache, and the files that were not fetched."""
    from huggingface_hub import HfApi, snapshot_download

    try:
        # Asked first, because snapshot_download waits without limit and answers any refusal from its cache.
        commit = str(HfApi().dataset_info(repo_id, revision=revision, timeout=_SECONDS).sha)
    except Exception as error:  # The Hub client raises a dozen kinds, from two HTTP libraries.
        if refusal := _refusal(error, repo_id, revision):
            raise refusal from None
        return _cached(repo_id, revision, inside, error), []
    try:
        tree = HfApi().list_repo_tree(repo_id, repo_type="dataset", revision=commit, recursive=True)
        sizes = {entry.path: entry.size for entry in tree if hasattr(entry, "size")}
        wanted, passed = _choose(sizes, inside)
        patterns = [glob.escape(name) for name in wanted] or ["README.md"]
        folder = Path(snapshot_download(repo_id, repo_type="dataset", revision=revision, allow_patterns=patterns))
    except Exception as error:
        raise _refusal(error, repo_id, revision) or _unreachable(error, repo_id) from None
    return folder, passed


def _choose(sizes: Mapping[str, int], inside: str) -> tuple[list[str], list[UnreadFile]]:
    """The files to fetch: whatever may be data, a card, a profile or a licence."""
    wanted, passed = [], []
    for name, size in sizes.items():
        path = PurePosixPath(name)
        is_named = not inside or fnmatch(name, inside) or fnmatch(name, f"{inside.rstrip('/')}/*")
        if path.name in ("README.md", FILE_NAME) or path.name.startswith(("LICEN", "benchlint-", "dataset_info")):
            wanted.append(name)
        elif not is_named:
            wanted += [name] if is_keys_name(path.name) and size < FILE_BYTES else []
        elif reason := why_never_data(path):
            passed.append(UnreadFile(name, reason))
        elif size > FILE_BYTES:
            passed.append(
                UnreadFile(name, f"it has {size:,} bytes, over the limit of {FILE_BYTES:,}.", holds_data=True)
            )
        else:
            wanted.append(name)
    return wanted, passed


def _cached(repo_id: str, revision: str, inside: str, error: Exception) -> Path:
    from huggingface_hub import snapshot_download

    try:
        folder = Path(
            snapshot_download(
                repo_id,
                repo_type="dataset",
                revision=revision,
                allow_patterns=_data_patterns(inside),
                local_files_only=True,
            )
        )
    except Exception:
        raise _unreachable(error, repo_id) from None
    logging.getLogger("benchlint").warning(
        "The Hub cannot be reached; using the cached commit %s of %s.", folder.name[:12], repo_id
    )
    return folder


def _data_patterns(inside: str) -> list[str]:
    """The client refuses a cached copy that lacks a file which these match."""
    within = [inside, f"{inside.rstrip('/')}/*"] if inside else ["*"]
    kinds = ("jsonl", "json", "csv", "tsv", "parquet", "arrow", "xlsx", "gz")
    return [f"{start}.{kind}" if start.endswith("*") else start for start in within for kind in kinds]


def list_files(repo_id: str, revision: str) -> tuple[str, list[str]]:
    """The commit that a revision names, and its files."""
    from huggingface_hub import HfApi

    try:
        commit = str(HfApi().dataset_info(repo_id, revision=revision, timeout=_SECONDS).sha)
        return commit, HfApi().list_repo_files(repo_id, repo_type="dataset", revision=commit)
    except Exception as error:
        raise _refusal(error, repo_id, revision) or _unreachable(error, repo_id) from None


def download_file(repo_id: str, commit: str, name: str, folder: str) -> Path:
    """One file into `folder`, and not into the Hub's cache."""
    from huggingface_hub import hf_hub_download
    from huggingface_hub.utils.tqdm import disable_progress_bars

    disable_progress_bars()
    try:
        return Path(hf_hub_download(repo_id, name, repo_type="dataset", revision=commit, local_dir=folder))
    except Exception as error:
        raise _refusal(error, repo_id, commit) or _unreachable(error, repo_id) from None


def _refusal(error: BaseException | None, repo_id: str, revision: str) -> AuditError | None:
    """A 403 comes wrapped in an error about the local cache, so the causes are searched too."""
    login = "Log in with `hf auth login`, or set HF_TOKEN."
    while error is not None:
        kind, status = type(error).__name__, getattr(getattr(error, "response", None), "status_code", None)
        if kind == "HFValidationError":
            return AuditError(f"{repo_id!r} is no repository id. Write it as OWNER/NAME.")
        if kind == "RevisionNotFoundError":
            return AuditError(f"{repo_id} has no revision {revision!r}. Name a branch, a tag or a commit.")
        if kind == "GatedRepoError" or status == 403:
            return AuditError(f"{repo_id} is gated, or access was refused. Request access on its Hub page. {login}")
        if kind == "RepositoryNotFoundError" or status in (401, 404):
            return AuditError(
                f"the dataset {repo_id} was not found on the Hub. Check its name. If it is private: {login}"
            )
        error = error.__cause__
    return None


def _unreachable(error: Exception, repo_id: str) -> AuditError:
    cause = str(error).strip().partition("\n")[0][:160] or type(error).__name__
    return AuditError(
        f"the Hub could not be reached for {repo_id} ({cause}). Check the network, or use a local folder."
    )
