"""The cache of model replies, embeddings, searched shards and expectations' verdicts."""

import os
import sqlite3
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import closing, contextmanager, suppress
from hashlib import sha256
from json import dumps
from pathlib import Path

from platformdirs import user_cache_dir

from checks._core import AuditError

FORMAT_VERSION = 1
_WAIT_SECONDS = 60


def cache_key(*parts: object) -> bytes:
    """Only this hash is stored, so the cache holds no prompt."""
    return sha256(dumps(parts, sort_keys=True).encode()).digest()


class Cache:
    """Values by key. Each `put` is a transaction of its own, so a killed run keeps all that it had."""

    def __init__(self, connection: sqlite3.Connection) -> None:
        self._connection = connection

    def get(self, keys: Sequence[bytes]) -> dict[bytes, bytes]:
        found: dict[bytes, bytes] = {}
        for start in range(0, len(keys), 500):
            batch = keys[start : start + 500]
            found.update(
                self._connection.execute(
                    f"SELECT key, value FROM entries WHERE key IN ({','.join('?' * len(batch))})", batch
                )
            )
        return found

    def put(self, entries: Iterable[tuple[bytes, bytes]]) -> None:
        with self._connection:
            self._connection.executemany("INSERT OR IGNORE INTO entries VALUES (?, ?)", entries)


@contextmanager
def open_cache() -> Iterator[Cache]:
    path = cache_folder() / "models.sqlite"
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        with closing(sqlite3.connect(path, timeout=_WAIT_SECONDS)) as connection:
            _prepare(connection)
            if connection.execute("PRAGMA user_version").fetchone()[0] > FORMAT_VERSION:
                raise AuditError(
                    f"{path} was written by a newer benchlint. Upgrade, or set BENCHLINT_CACHE to another folder."
                )
            yield Cache(connection)
    except sqlite3.Error as error:
        raise AuditError(
            f"the cache {path} cannot be used: {error}. Remove it, or set BENCHLINT_CACHE to another folder."
        ) from None


def _prepare(connection: sqlite3.Connection) -> None:
    # A cache may be in WAL mode, which does not work on network folders. It leaves that mode once nobody else has it open.
    if connection.execute("PRAGMA journal_mode").fetchone()[0] == "wal":
        with suppress(sqlite3.OperationalError):
            connection.execute("PRAGMA journal_mode = DELETE")
    if not connection.execute("PRAGMA user_version").fetchone()[0]:
        connection.execute("CREATE TABLE IF NOT EXISTS entries (key BLOB PRIMARY KEY, value BLOB NOT NULL)")
        connection.execute(f"PRAGMA user_version = {FORMAT_VERSION}")
    connection.execute("PRAGMA synchronous = NORMAL")


def cache_folder() -> Path:
    return Path(os.environ.get("BENCHLINT_CACHE") or user_cache_dir("benchlint", appauthor=False, opinion=False))


def remembered(key: str, work_out: Callable[[], str]) -> str:
    """A cache that cannot be used only costs time."""
    stored = cache_key("text", key)
    with suppress(AuditError, OSError), open_cache() as cache:
        if found := cache.get([stored]):
            return found[stored].decode()
    text = work_out()
    with suppress(AuditError, OSError), open_cache() as cache:
        cache.put([(stored, text.encode())])
    return text
