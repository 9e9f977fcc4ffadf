"""From sources and their translations to the same translations with the terms in them."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import replace
from itertools import batched

from ...checking.numbers import number_faults
from ...checking.terms import TermUse, term_uses
from ...corpus.analysed import Analysed
from ...engines.engine import ScoringEngine
from ...errors import InputError
from ...languages.analysers import checking_analyser
from ...languages.language import Language
from ...languages.substitution.slot import Edit, applied
from ...matching.constraining import Constrainer
from ...matching.folding import fold
from ...records import Glossary, Sentence, Span
from ...trust import Trust
from ..requests import AnyLine, Request, with_glossary, with_places, without_banned_spellings
from .pairing import branch_pairs
from .passage import Passage
from .planning import Planner, Rivals
from .results import Fixed
from .rewriting import Rewriter
from .view import View

BATCH = 500  # units
_MOST_TASKS = 50  # of one unit


class Fixer:
    """Puts terms into translations. With no `engine` it does only what is safe without one."""

    def __init__(
        self,
        engine: ScoringEngine | None,
        tags: tuple[str, str],
        glossary: Glossary | None = None,
        trust: Trust | None = None,
    ) -> None:
        self.languages = Language.of(tags[0]), Language.of(tags[1])
        self._constrainer = Constrainer(glossary, trust) if glossary else None
        self._analyser = checking_analyser(glossary.src_lang) if glossary else ""
        rivals = _rivals(glossary, trust or Trust()) if glossary else {}
        self._planner = Planner(engine, self.languages, rivals)
        self._rewriter = Rewriter(engine, self.languages)

    def fix(self, pairs: Iterable[tuple[AnyLine, str]]) -> list[Fixed]:
        """For each source and translation. A source may have terms, as in `translate`."""
        return [each for batch in batched(pairs, BATCH, strict=False) for each in self._fix(batch)]

    def log_usage(self) -> None:
        """Say how many of the glossary's terms the sources so far have had."""
        if self._constrainer:
            self._constrainer.usage.log()

    def _fix(self, pairs: Sequence[tuple[AnyLine, str]]) -> list[Fixed]:
        requests = [Request.of(line) for line, _ in pairs]
        units = [
            list(branch_pairs(request.segment.text, text)) if text.strip() else []
            for request, (_, text) in zip(requests, pairs)
        ]
        passages = self._passages(
            [
                (request, source, text[slice(*span)])
                for request, (_, text), own in zip(requests, pairs, units)
                for source, span in own
            ]
        )
        faulty = [job for job in zip(passages, self._uses(passages)) if not job[1].is_right]
        given = [passage.view.text for passage, _ in faulty]
        for passage, use in faulty:
            if use.spans.count(None) + len(use.banned) > _MOST_TASKS:
                passage.problem = f"it has more than {_MOST_TASKS} faults of terms"
        self._planner.plan([job for job in faulty if not job[0].problem])
        mended = [passage for passage, _ in faulty]
        self._rewriter.rewrite(mended)
        for passage, before, use in zip(mended, given, self._uses(mended)):
            passage.problem = passage.problem or self._fault_left(passage, before, use)
        rest = iter(passages)
        return [
            _assembled(text, [(span, next(rest)) for _, span in own], request.problem)
            for request, (_, text), own in zip(requests, pairs, units)
        ]

    def _passages(self, parts: list[tuple[Request, str, str]]) -> list[Passage]:
        """Each with the terms and bans of its own part of the source."""
        sources = [View.of(source).text.replace("\0", " ") for _, source, _ in parts]
        spotted: Iterable[Sentence] = [Sentence(source, None) for source in sources]
        if self._constrainer and sources:
            spotted = self._constrainer.sentences(Analysed.of(self._analyser, sources))
        passages = []
        for (request, raw, target), source, found in zip(parts, sources, spotted):
            is_whole = raw == request.segment.text
            terms = tuple(
                replace(term, src_span=term.src_span if source == request.segment.text else None)
                for term in request.terms
                if is_whole or (term.src and fold(term.src) in fold(source))
            )
            own = replace(request, segment=View.of(source).segment, terms=terms)
            passage = Passage(Sentence(source, None), View.of(target))
            try:
                own = without_banned_spellings(with_glossary(own, found), self.languages[1])
                passage.sentence = with_places(own, self.languages[0]).sentence
            except InputError as error:
                passage.problem = str(error)
            passages.append(passage)
        return passages

    def _uses(self, passages: Sequence[Passage]) -> list[TermUse]:
        texts = [passage.view.text for passage in passages]
        return term_uses([passage.sentence for passage in passages], texts, self.languages[1])

    def _fault_left(self, passage: Passage, before: str, use: TermUse) -> str:
        """Why the fixed text may not be written."""
        text, source = passage.view.text, passage.sentence.src or ""
        for start, end in use.forbidden:
            return f"'{text[start:end]}' is forbidden, and no term is known to replace it"
        missing = [term for term, span in zip(passage.sentence.terms, use.spans) if not span]
        if missing and not passage.doubt:
            return f"no place was found for '{missing[0].tgt}'"
        old, new = (number_faults(source, each, self.languages) for each in (before, text))
        return "to put its terms in would change a number" if len(new) > len(old) else ""


def _assembled(text: str, parts: list[tuple[Span, Passage]], problem: str) -> Fixed:
    """A unit with a problem in any of its passages stays as it was."""
    if problem := problem or next((each.problem for _, each in parts if each.problem), ""):
        return Fixed(text, (), problem)
    changes = tuple(change for _, passage in parts for change in passage.changes)
    edits = (Edit(*span, each.view.segment.text) for span, each in parts if each.changes)
    return Fixed(applied(text, edits), changes, next((p.doubt for _, p in parts if p.doubt), ""))


def _rivals(glossary: Glossary, trust: Trust) -> Rivals:
    """For each enforced translation, the other translations that its source term has."""
    by_source = defaultdict(list)
    for entry in glossary.entries:
        by_source[fold(entry.src)].append(entry)
    rivals: defaultdict[str, tuple[str, ...]] = defaultdict(tuple)
    for source, entries in by_source.items():
        enforced = trust.enforced(entries) if source else []
        others = [entry for entry in entries if entry not in enforced and entry.tgt]
        for entry in enforced:
            rivals[entry.tgt] += tuple(t for other in others for t in (other.tgt, *other.variants))
    return dict(rivals)
