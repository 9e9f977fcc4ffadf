"""What every stage of training works with."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from ..align.aligner import Aligner, train_aligner
from ..align.giza import with_giza_links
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

    @cached_property
    def key(self) -> str:
        """The corpus's name in the cache."""
        return digest(self.giza, *(shard.key for shard in self.shards))

    def align(self, parts: Sequence[Part] | None = None) -> tuple[Stored[Aligner], Sequence[Part]]:
        """An aligner trained on `parts`, by default the plain words, and the parts.

        With GIZA++ the parts carry its links. It cannot align new text, so ours is trained anyway.
        """
        parts = parts or [Part(shard) for shard in self.shards]
        if self.giza:
            parts = with_giza_links(parts, self.giza_folder, self.workers, self.cache)
        return train_aligner(parts, self.workers, self.cache), parts
