"""The gender of a term's noun: by its form if that tells, and else by asking the model once."""

from collections.abc import Iterable

from ..engines.engine import ScoringEngine, Source
from ..languages.language import Language
from ..languages.substitution.choices import grammar_of, reads_frames
from ..records import Term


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
            (name, gender, Source(english.format(noun)), self._engine.output_of(text))
            for name, noun in doubtful
            for gender in self._known[name]
            for english, text in self._grammar.frames(noun, gender)
        ]
        totals: dict[str, dict[str, float]] = {name: {} for name, _ in doubtful}
        scores = self._engine.score([(source, output) for _, _, source, output in asked])
        for (name, gender, _, _), own in zip(asked, scores):
            totals[name][gender] = totals[name].get(gender, 0.0) + float(own.sum())
        for name, by_gender in totals.items():
            self._known[name] = max(by_gender, key=by_gender.__getitem__)
