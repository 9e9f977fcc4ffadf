"""From a glossary and source text to the constraints of each sentence."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import lru_cache

from ..corpus.analysed import Analysed
from ..corpus.cache import Cache
from ..corpus.streaming import stream_analysed
from ..languages.analysers import default_analyser
from ..languages.language import Language
from ..records import Glossary, Sentence, Term
from ..trust import Trust
from ..workers import Workers
from .folding import fold
from .lookup import GlossaryLookup
from .matcher import Rule, holds

_SHARED_START = 2  # letters that two forms of one word have in common


class Constrainer:
    """Turns source lines into sentences with terms and bans, all in dictionary form."""

    def __init__(self, glossary: Glossary, trust: Trust | None = None) -> None:
        self._lookup = GlossaryLookup(glossary, trust)
        self.usage = self._lookup.usage
        self._banned_everywhere = [entry.tgt for entry in self._lookup.banned_everywhere]
        self._language = Language.of(glossary.tgt_lang)

    def sentences(self, text: Analysed) -> Iterator[Sentence]:
        """A sentence for each line, with a term for each occurrence."""
        for line, (to_use, to_avoid) in zip(text.lines, self._lookup.hits(text)):
            terms = []
            for start, end, (entries, translations) in to_use:
                best, others, confidence = translations[0], translations[1:], entries[0].confidence
                terms.append(
                    Term(line[start:end], best, (start, end), None, confidence, others, True)
                )
            if to_avoid or self._banned_everywhere:
                banned = [text for hit in to_avoid for text in hit.term.translations]
                yield self._with_bans(line, terms, [*self._banned_everywhere, *banned])
            else:
                yield Sentence(line, None, tuple(terms))

    def _with_bans(self, line: str, terms: list[Term], phrases: list[str]) -> Sentence:
        """What one entry bans, another may need. The need wins, as it is the more specific."""
        language = self._language
        needed = {term.tgt or "" for term in terms}
        banned, banned_forms = [], []
        for phrase in dict.fromkeys(phrases):
            if any(holds(text, phrase, language, Rule.LETTER_FOR_LETTER) for text in needed):
                # A ban on サーバ cannot stand beside サーバー, but it does say how to spell that.
                loose = {text for text in needed if _is_other_spelling(phrase, text, language)}
                terms = [replace(t, dictionary_form=False) if t.tgt in loose else t for t in terms]
                continue
            banned.append(phrase)
            if not any(_holds_a_form(text, phrase, language) for text in needed):
                banned_forms.append(phrase)
        return Sentence(line, None, tuple(terms), tuple(banned), tuple(banned_forms))


def _is_other_spelling(text: str, term: str, language: Language) -> bool:
    return text != term and _holds_a_form(text, term, language)


@lru_cache(1 << 16)
def _holds_a_form(text: str, term: str, language: Language) -> bool:
    return fold(term)[:_SHARED_START] in fold(text) and holds(text, term, language)


def constrain(
    glossary: Glossary,
    lines: Iterable[str],
    analyser: str = "",
    trust: Trust | None = None,
    *,
    workers: Workers | None = None,
    cache: Cache | None = None,
) -> Iterator[Sentence]:
    """Each source line with the terms that its translation must hold, and those it must not."""
    analysers = (analyser or default_analyser(glossary.src_lang),)
    constrainer = Constrainer(glossary, trust)
    for text in stream_analysed(zip(lines), analysers, workers or Workers(), cache or Cache()):
        yield from constrainer.sentences(text)
    constrainer.usage.log()
