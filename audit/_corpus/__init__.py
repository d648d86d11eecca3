"""Searching training data, shard by shard."""

from checks._core import Corpus, Progress


def open_corpus(source: str, scheduler: str | None, progress: Progress) -> Corpus:
    from audit._corpus.scan import ShardedCorpus
    from audit._corpus.shards import list_shards
    from audit._corpus.workers import require_cluster

    if scheduler:
        require_cluster()
    return ShardedCorpus(source, list_shards(source), scheduler, progress)
