"""Learning, from the corpus that a row was mined from, the contexts in which not to force it."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from ..corpus.analysed import Analysed
from ..corpus.cache import Stored
from ..corpus.side import Side
from ..languages.language import Language
from ..matching import contexts
from ..matching.lookup import GlossaryLookup
from ..matching.matcher import Matcher
from ..matching.senses import is_common
from ..records import Entry, Glossary
from ..trust import Trust

_MOST_SHARDS = 3  # that are read
_ANYWHERE = ""  # the context of every use
_PRIOR_USES = 2  # a context's rate of translated uses starts from so many at the row's own rate
_LEAST_RATE = 0.55
_LEAST_MISSES = 2
_MOST_MISSED = 12  # contexts of one row
_LEAST_USES = 3  # from which it counts that a context was never seen
_FAR_RARER = 0.7  # on the Zipf scale


class _Uses(NamedTuple):
    """For each context of a term, its uses whose target has a translation of it, and the others."""

    translated: Counter[str]
    missed: Counter[str]


def with_contexts(
    entries: list[Entry], shards: Sequence[Sequence[Stored[Side]]], languages: Sequence[Language]
) -> list[Entry]:
    """The entries, with `contexts` for the best row of each term that may be enforced."""
    step = -(-len(shards) // _MOST_SHARDS)
    corpus = ([side.load().analysed() for side in sides] for sides in shards[::step])
    lookup = _lookup([entry for entry in entries if (entry.frequency or 0) > step], *languages)
    cells = {}
    for term, uses in zip(lookup.required, _count_uses(lookup, corpus, languages[1])):
        best = term.entries[0]
        listed = dict.fromkeys(_often_missed(uses) + _never_seen(best, uses, *languages))
        if listed:
            cells[best.src, best.tgt] = contexts.SEPARATOR.join(listed)
    return [
        entry._replace(contexts=cell) if (cell := cells.get((entry.src, entry.tgt))) else entry
        for entry in entries
    ]


def _lookup(entries: list[Entry], language: Language, tgt_language: Language) -> GlossaryLookup:
    """Of the enforced terms, and of the common words that a lower threshold would enforce."""
    enforced = Trust().by_source(entries)
    wanted = [e for e in entries if e.src in enforced or is_common(e.src, language)]
    return GlossaryLookup(Glossary(language.tag, tgt_language.tag, wanted), Trust(confidence=0))


def _count_uses(
    lookup: GlossaryLookup, corpus: Iterable[Sequence[Analysed]], tgt_language: Language
) -> list[_Uses]:
    """Of each of the lookup's required terms."""
    terms = lookup.required
    translations = list(dict.fromkeys(text for term in terms for text in term.translations))
    matcher = Matcher(translations, tgt_language)
    counts = [_Uses(Counter(), Counter()) for _ in terms]
    for src, tgt in corpus:
        found = {(line, translations[k]) for line, _, _, k in matcher.find_all(tgt).rows()}
        matches = lookup.required_matcher.find(src)
        for (line, _, _, k), use in zip(matches.rows(), contexts.occurrences_of(src, matches)):
            is_translated = any((line, text) in found for text in terms[k].translations)
            counter = counts[k].translated if is_translated else counts[k].missed
            counter.update([_ANYWHERE, *use.contexts()])
    return counts


def _often_missed(uses: _Uses) -> list[str]:
    """The contexts in which a term too often had another translation, the commonest first."""
    translated, missed = uses
    usual_rate = translated[_ANYWHERE] / max(translated[_ANYWHERE] + missed[_ANYWHERE], 1)
    listed = []
    for context, misses in missed.most_common():
        hits = translated[context]
        rate = (hits + _PRIOR_USES * usual_rate) / (hits + misses + _PRIOR_USES)
        holds_every_hit = hits == translated[_ANYWHERE]
        if misses >= _LEAST_MISSES and rate < min(_LEAST_RATE, usual_rate) and not holds_every_hit:
            listed.append(context)
    return listed[:_MOST_MISSED]


def _never_seen(row: Entry, uses: _Uses, language: Language, tgt_language: Language) -> list[str]:
    """The ways in which a common word was never used, and which suggest another sense.

    A translation far rarer than the word, as in *minute* = procès-verbal, is of a special sense,
    which a new kind of modifier is unlikely to keep.
    """
    if uses.translated[_ANYWHERE] < _LEAST_USES or not is_common(row.src, language):
        return []
    telling = [contexts.BEFORE_A_NUMBER]
    if row.src.islower():
        telling.append(contexts.IN_A_NAME)
    rarest = min(map(tgt_language.frequency, re.findall(r"\w+", row.tgt)), default=0)
    if language.frequency(row.src) - rarest > _FAR_RARER:
        telling += [row.src.casefold(), *contexts.AFTER_A_MODIFIER]
    return [context for context in telling if not uses.translated[context]]
