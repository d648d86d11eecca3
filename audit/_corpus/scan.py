"""A whole scan, which remembers each shard that it has finished."""

import json
from collections import Counter
from collections.abc import Sequence
from contextlib import closing
from dataclasses import dataclass

from audit._cache import cache_key, open_cache
from audit._corpus.shards import Shard
from audit._corpus.workers import Results, Searched, locally, on_cluster
from checks._core import Hit, Progress, Scan, Searcher

_HITS_KEPT = 3


@dataclass(frozen=True, eq=False)
class ShardedCorpus:
    name: str
    shards: Sequence[Shard]
    scheduler: str | None
    progress: Progress

    def scan(self, searcher: Searcher) -> Scan:
        """The result does not depend on the order in which shards finish."""
        hits: dict[str, list[Hit]] = {}
        totals, faults = Counter[str](), {}
        for shard, found in self._results(searcher):
            for name, hit in found.hits.items():
                best = sorted(
                    [*hits.get(name, ()), Hit(*hit)._replace(shard=shard.name)],
                    key=lambda hit: (not hit.sure, hit.shard),
                )
                hits[name] = best[:_HITS_KEPT]
            totals.update(records=found.records, characters=found.characters, with_ids=found.with_ids)
            if found.fault:
                faults[shard.name] = found.fault
        return Scan(
            hits,
            len(self.shards),
            totals["records"],
            totals["characters"],
            totals["with_ids"],
            dict(sorted(faults.items())),
        )

    def _results(self, searcher: Searcher) -> Results:
        def key(shard: Shard) -> bytes:
            return cache_key("shard", searcher.identity, shard.repo_id, shard.path, shard.version)

        with open_cache() as cache:
            unsearched = []
            for shard in self.shards:
                if stored := cache.get([key(shard)]):
                    yield shard, Searched(*json.loads(stored[key(shard)]))
                else:
                    unsearched.append(shard)
            if not unsearched:
                return
            unsearched.sort(key=lambda shard: -(shard.size or 0))  # A large shard that starts last would finish alone.
            results = (
                on_cluster(unsearched, searcher, self.scheduler) if self.scheduler else locally(unsearched, searcher)
            )
            with self.progress("corpus shards", len(unsearched)) as advance, closing(results):
                for shard, found in results:
                    if not found.fault:
                        cache.put([(key(shard), json.dumps(found).encode())])
                    advance(1)
                    yield shard, found
