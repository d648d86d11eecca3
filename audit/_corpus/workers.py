"""Where shards are searched: in this process, in a pool of processes, or on a Dask cluster. All run `search_shard`."""

import os
import pickle
import threading
import time
from collections.abc import Generator, Sequence
from concurrent.futures import FIRST_COMPLETED, Future, wait
from contextlib import suppress
from importlib.util import find_spec
from itertools import islice
from typing import Any, NamedTuple

from audit._corpus.reading import Reader
from audit._corpus.shards import Shard
from checks._core import AuditError, Hit, Searcher, missing_extra

_POOL_FROM = 2**24
"""Bytes. Less is searched before a pool would have started."""
_PATIENCE = 60
_IN_FLIGHT = 4
_searcher: list[Searcher] = []
"""A pool worker's own copy."""


class Searched(NamedTuple):
    hits: dict[str, Hit]
    records: int = 0
    characters: int = 0
    with_ids: int = 0
    fault: str | None = None


Results = Generator[tuple[Shard, Searched], None, None]


def search_shard(shard: Shard, searcher: Searcher) -> Searched:
    reader = Reader()
    try:
        with shard.opened() as path:
            hits = searcher.search(reader.blocks(path))
    except AuditError as error:
        return Searched({}, fault=str(error))
    return Searched(hits, reader.records, reader.characters, reader.with_ids, reader.fault)


def _start_worker(pickled: bytes, parent: int) -> None:
    _searcher.append(pickle.loads(pickled))
    threading.Thread(target=_leave_with, args=(parent,), daemon=True).start()


def _leave_with(parent: int) -> None:
    """A scan that is killed cannot stop its workers, so each one watches for that."""
    while os.getppid() == parent:
        time.sleep(0.5)
    os._exit(1)


def _in_pool(shard: Shard) -> Searched:
    return search_shard(shard, _searcher[0])


def _outcome(future: Any) -> Searched:
    try:
        found: Searched = future.result()
    except Exception as error:
        return Searched({}, fault=f"its worker failed with {type(error).__name__}: {str(error)[:200]}")
    return found


def locally(shards: Sequence[Shard], searcher: Searcher) -> Results:
    # Unlike the standard pool, loky neither forks nor imports the calling script again.
    import loky

    workers = min(len(shards), loky.cpu_count())
    if workers < 2 or sum(_POOL_FROM if shard.size is None else shard.size for shard in shards) < _POOL_FROM:
        yield from ((shard, search_shard(shard, searcher)) for shard in shards)
        return
    pool = loky.ProcessPoolExecutor(
        workers, timeout=_PATIENCE, initializer=_start_worker, initargs=(pickle.dumps(searcher), os.getpid())
    )
    waiting, running = iter(shards), dict[Future[Searched], Shard]()
    try:
        while running := running | {
            pool.submit(_in_pool, shard): shard for shard in islice(waiting, _IN_FLIGHT * workers - len(running))
        }:
            for future in wait(running, return_when=FIRST_COMPLETED).done:
                yield running.pop(future), _outcome(future)
    except loky.BrokenProcessPool:
        raise AuditError(
            "a worker died, perhaps for want of memory. Finished shards are remembered: run it again."
        ) from None
    finally:
        pool.shutdown(kill_workers=True)


def require_cluster() -> None:
    if find_spec("distributed") is None:
        raise missing_extra("--scheduler", "cluster")


def on_cluster(shards: Sequence[Shard], searcher: Searcher, address: str) -> Results:
    import distributed

    try:
        client = distributed.Client(address, timeout=10, set_as_default=False)
    except (OSError, ValueError) as error:
        raise AuditError(f"no Dask scheduler answers at {address} ({error}). Check --scheduler.") from None
    # `distributed.wait` takes no client, and uses the current one.
    with client, client.as_current():
        # A task, not scattered data, so that the scheduler can make it again if the worker that holds it dies.
        shared = client.submit(pickle.loads, pickle.dumps(searcher), pure=False)
        waiting, running, attended = iter(shards), dict[Any, Shard](), time.monotonic()
        while True:
            threads = sum(client.nthreads().values())
            more = islice(waiting, max(0, _IN_FLIGHT * (threads + 1) - len(running)))
            running |= {client.submit(search_shard, shard, shared, pure=False): shard for shard in more}
            if not running:
                return
            if threads:
                attended = time.monotonic()
            elif time.monotonic() - attended > _PATIENCE:
                raise AuditError(
                    f"the cluster at {address} has had no worker for {_PATIENCE} seconds. Start one, and run it again."
                )
            with suppress(TimeoutError):
                distributed.wait(list(running), timeout=2, return_when="FIRST_COMPLETED")
            for future in [future for future in running if future.status in ("finished", "error", "cancelled")]:
                yield running.pop(future), _outcome(future)
