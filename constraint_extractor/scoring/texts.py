"""The texts that a metric reads."""

from collections import deque
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property

from ..checking.terms import TermUse, term_uses
from ..corpus.analysed import Analysed
from ..formats.files import in_step
from ..formats.languages import DEFAULT_PAIR
from ..languages.analysers import default_analyser
from ..languages.language import Language
from ..matching.constraining import Constrainer
from ..records import Glossary, Sentence
from ..trust import Trust


@dataclass(frozen=True)
class Texts:
    """Systems' translations, with all that they are scored against. The first is the baseline."""

    systems: Mapping[str, Sequence[str]]
    references: Sequence[Sequence[str]] = ()  # each has a line for every sentence
    language: str = ""  # of the translations; by default the glossary's, or else English
    sources: Sequence[str] | None = None
    terms: Sequence[Sentence] | None = None
    glossary: Glossary | None = None  # is looked up in `sources`
    tokenized: bool = False
    documents: Sequence[str] | None = None  # each sentence's
    analysers: tuple[str, str] = ("", "")  # by default, the languages' own
    first_line: int = field(default=1, repr=False)  # for messages about a part of a test set
    trust: Trust | None = None  # which of the glossary's mined rows count

    def __post_init__(self) -> None:
        if not self.language:
            of_glossary = self.glossary.tgt_lang if self.glossary else ""
            object.__setattr__(self, "language", of_glossary or DEFAULT_PAIR[1])
        columns = [(f"reference {k}", lines) for k, lines in enumerate(self.references, 1)]
        others = {
            "the source": self.sources,
            "the terms": self.terms,
            "--documents": self.documents,
        }
        named = [*columns, *self.systems.items(), *others.items()]
        deque(in_step(*((name, lines) for name, lines in named if lines is not None)), 0)

    def __len__(self) -> int:
        columns = [*self.references, *self.systems.values(), self.sources, self.terms]
        return max(len(lines or ()) for lines in columns)

    @cached_property
    def analysed_sources(self) -> Analysed:
        """The sources, cut into tokens for the glossary's sake."""
        assert self.glossary and self.sources is not None
        analyser = self.analysers[0] or default_analyser(self.glossary.src_lang, self.tokenized)
        return Analysed.of(analyser, list(self.sources))

    @cached_property
    def constraints(self) -> Sequence[Sentence] | None:
        """Each sentence's terms, which are `terms` or else the glossary's, and the bans of both."""
        if self.glossary is None or self.sources is None:
            return self.terms
        constrainer = Constrainer(self.glossary, self.trust)
        looked_up = list(constrainer.sentences(self.analysed_sources))
        constrainer.usage.log()
        if self.terms is None:
            return looked_up
        return [
            replace(
                given,
                banned=given.banned + listed.banned,
                banned_forms=given.banned_forms + listed.banned_forms,
            )
            for given, listed in zip(self.terms, looked_up)
        ]

    def term_uses(self, translations: Sequence[str]) -> list[TermUse]:
        """Where a system's outputs, or a reference, have the sentences' terms and bans."""
        key = tuple(translations)
        if key not in self._term_uses:
            sentences = self.constraints or [Sentence(None, None)] * len(key)
            language = Language.of(self.language)
            self._term_uses[key] = term_uses(sentences, key, language, self.analysers[1])
        return self._term_uses[key]

    @cached_property
    def _term_uses(self) -> dict[tuple[str, ...], list[TermUse]]:
        return {}
