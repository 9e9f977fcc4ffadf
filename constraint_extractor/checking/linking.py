"""The rules that need word links, which are learnt from the text that is checked."""

from collections.abc import Iterator, Sequence
from functools import partial

from ..align.aligner import Aligner, train_aligner
from ..align.coverage import Coverage, Tokens, tokens_of
from ..align.words import Part
from ..corpus.cache import Cache
from ..corpus.shards import Shard
from ..languages.language import Language
from ..workers import Workers
from .findings import Fault
from .kinds import OMISSION
from .omissions import find_omissions

_EDGES = " ,;:，、；："


def coverage_of(
    shards: Sequence[Shard], languages: tuple[Language, Language], workers: Workers
) -> Coverage | None:
    """None if a side has no word at all."""
    if not any(all(len(side.tokens) for side in shard.load()) for shard in shards):
        return None
    parts = [Part(shard) for shard in shards]
    aligner = train_aligner(parts, workers, Cache(None)).load()
    return Coverage.of(workers.map(partial(_tokens, aligner, languages), parts, "linking"))


def omission_faults(coverage: Coverage, sources: Sequence[str]) -> Iterator[tuple[int, Fault]]:
    """By line. `sources` are the first lines of the coverage; any others are a memory's."""
    for line, (span, is_certain) in find_omissions(coverage).found().items():
        if line < len(sources):
            words = sources[line][slice(*span)].strip(_EDGES)
            message = f"'{words}' seems to have no translation"
            yield line, Fault(OMISSION, message, words, is_certain=is_certain)


def _tokens(
    aligner: Aligner, languages: tuple[Language, Language], part: Part
) -> tuple[Tokens, Tokens]:
    return tokens_of(*part.shard.load(), aligner.links(part), languages)
