"""The gender of a term's noun: by its form if that tells, and else by asking the model once."""

from collections import defaultdict
from collections.abc import Iterable

from ..engines.engine import ScoringEngine, Source
from ..languages.language import Language
from ..languages.substitution.choices import grammar_of, reads_frames
from ..records import Term
from .draft import Draft


class Genders:
    """It remembers, so that a term has one gender all through a job."""

    def __init__(self, engine: ScoringEngine | None, languages: tuple[Language, Language]) -> None:
        self._engine = engine if reads_frames(languages[0]) else None
        self._grammar = grammar_of(languages[1])
        self._known: dict[str, str] = {}

    def of(self, term: Term) -> str:
        """The genders that it may have; nothing if the language's are not known."""
        self.learn([term])
        return self._known.get(term.tgt or "", "")

    def learn(self, terms: Iterable[Term]) -> None:
        """Ask about many at once."""
        if not self._grammar:
            return
        doubtful = []
        for name in dict.fromkeys(term.tgt or "" for term in terms):
            if name not in self._known and (noun := self._grammar.noun_of(name)):
                self._known[name] = self._grammar.genders_of(noun)
                doubtful += [(name, noun)] if len(self._known[name]) > 1 else []
        if not self._engine or not doubtful:
            return
        asked = [
            (name, noun, gender, Source(english), self._engine.output_of(text))
            for name, noun in doubtful
            for gender in self._known[name]
            for english, text in self._grammar.frames(noun, gender)
        ]
        totals: dict[str, dict[str, float]] = {name: defaultdict(float) for name, _ in doubtful}
        scores = self._engine.score([(source, output) for *_, source, output in asked])
        # Only the noun's own likelihood counts, since one article is commoner than another.
        for (name, noun, gender, _, output), own in zip(asked, scores):
            start = output.text.index(f" {noun}") + 1
            by_character = Draft(output, has_spaces=True).by_character(own)
            totals[name][gender] += by_character[start : start + len(noun)].sum()
        for name, by_gender in totals.items():
            self._known[name] = max(by_gender, key=by_gender.__getitem__)
