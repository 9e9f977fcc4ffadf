"""What every stage of training works with."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property, partial
from pathlib import Path

from ..align.aligner import Aligner, train_aligner
from ..align.giza import with_giza_links
from ..align.links import Links
from ..align.words import Part
from ..corpus.cache import Cache, Stored, digest
from ..corpus.shards import Shard
from ..workers import Workers


@dataclass(frozen=True)
class Job:
    """An analysed corpus, and where and how to work on it."""

    shards: Sequence[Shard]
    workers: Workers
    cache: Cache
    giza: bool = False
    giza_folder: Path | None = None
    aligned_on: Sequence[Shard] = ()  # the corpus before the lines out of step were left out

    @cached_property
    def key(self) -> str:
        """The corpus's name in the cache."""
        return digest(self.giza, *(shard.key for shard in (*self.shards, *self.aligned_on)))

    def align(self, parts: Sequence[Part] | None = None) -> tuple[Stored[Aligner], Sequence[Part]]:
        """An aligner trained on `parts`, by default the plain words, and the parts.

        With GIZA++ the parts carry its links. It cannot align new text, so ours is trained anyway.
        """
        if self.aligned_on and not parts and not self.giza:  # a few lines do not mislead it
            aligner = train_aligner(list(map(Part, self.aligned_on)), self.workers, self.cache)
            return aligner, list(map(Part, self.shards))
        parts = parts or [Part(shard) for shard in self.shards]
        if self.giza:
            parts = with_giza_links(parts, self.giza_folder, self.workers, self.cache)
        return train_aligner(parts, self.workers, self.cache), parts

    def linked(self, aligner: Stored[Aligner], parts: Sequence[Part]) -> Sequence[Part]:
        """What `align` gave for the plain words, with the links at hand."""
        if self.giza:
            return parts
        task = partial(_with_links, aligner.load(), self.cache)
        return list(self.workers.map(task, parts, "linking"))


def links_key(aligner: Aligner, shard: Shard) -> str:
    """The name in the cache of an aligner's links for the plain words of a shard."""
    return digest(aligner.fingerprint, shard.key)


def _with_links(aligner: Aligner, cache: Cache, part: Part) -> Part:
    links = cache.get(Links, links_key(aligner, part.shard), partial(aligner.links, part))
    return replace(part, links=links)
