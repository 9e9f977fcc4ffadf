"""A term's translations: which segments count for which, and which comes first."""

from typing import NamedTuple

import numpy as np

from ...matching.folding import spelling_key
from ...records import Entry
from .accuracy import Occasions, chance_of_right_links
from .projection import quotation
from .recount import Use
from .spelling import Speller
from .sums import USES, Columns
from .survey import UNSEEN_VOTES

LEAST_CONFIDENCE = 0.001
_KINDS_OF_USE = len(Use)
_DIGITS = 3  # of a confidence, as a sheet shows it
_UNSEEN_SEGMENTS = 0.5  # so that two segments out of two are not yet a certainty
_MANY_PAIRS = 200_000  # from which a term that recurs gets no row for a translation that does not
_NOT_LETTERS = str.maketrans("", "", " -‐・")

# A whole goes before a part that is seldom without it, if it has some of the part's votes.
_WHOLE_SEGMENTS, _WHOLE_VOTES = 0.8, 0.15
# What a translation after the first needs: a share of the votes, and a consistency. It needs more
# if it is rare, is the first one cut short or run on, or repeats the term, as names do.
_RIVAL, _SUSPECT_RIVAL = (0.04, 0.6), (0.07, 0.65)
_FEW_SEGMENTS = 3
_RIVAL_VOTES = 0.2  # for each of its segments, lest it be there by chance

# How much more a glossary wants a translation than its frequency alone says.
_HEADING_POWER = 0.7  # of its uses as a whole line or in the brackets of a name, plus one
_LABEL_POWER = 0.4  # of its uses for the term with a capital, plus one
_NOUN_WEIGHT, _FUNCTION_WORD_WEIGHT = 1.0, -0.5  # as logarithms
_UNTRANSLATED_ODDS = 0.6


class Row(NamedTuple):
    """An entry, with its pair's place in the shortlist."""

    entry: Entry
    pair: int


class Segments(NamedTuple):
    """Those that use a term in one way, and hold one set of its translations."""

    use: int  # a `Use`
    translations: int  # a bit for each of the term's pairs
    size: int


class Term(NamedTuple):
    """A source term of the shortlist."""

    number: int
    pairs: range
    segments: list[Segments]
    confidence: float
    is_name: bool
    is_everyday: bool

    def uses(self) -> list[int]:
        """Its segments with each `Use`."""
        uses = [0] * _KINDS_OF_USE
        for use, _, count in self.segments:
            uses[use] += count
        return uses


class Translations:
    """Writes each term's rows. The columns of `pairs` have a row for each pair of the shortlist."""

    def __init__(self, pairs: Columns, src: Speller, tgt: Speller) -> None:
        self._src, self._tgt = src, tgt
        self._votes = pairs["weight"].tolist()
        self._vote_shares = pairs["share"].tolist()
        self._consistency = pairs["consistency"].tolist()
        self._least_frequency = 1 if len(self._votes) < _MANY_PAIRS else 2
        self._pos = _parts_of_speech(pairs)
        headings = (pairs["heading"] + pairs["target marked"]) * pairs[USES]
        labels = pairs["capitalised"] * pairs[USES]
        kind = _NOUN_WEIGHT * pairs["target noun"]
        kind += _FUNCTION_WORD_WEIGHT * pairs["target function words"]
        odds = (1 + headings) ** _HEADING_POWER * (1 + labels) ** _LABEL_POWER * np.exp(kind)
        self._odds = odds.tolist()
        self._is_set_off = (pairs["set off"] > 0).tolist()
        self._chances = chance_of_right_links(pairs).tolist()

    def rows(self, term: Term) -> list[Row]:
        """The best first: they fall by frequency times confidence, as `Trust` orders them."""
        of_term = self._src.attested(term.number)
        of_pairs = {pair: each for pair in term.pairs if (each := self._tgt.attested(pair))}
        sources = [_letters(spelling.text) for spelling in of_term]
        quoted = {pair: quotation(of_term[0].text, each[0].text) for pair, each in of_pairs.items()}
        targets = {pair: _letters(quoted[pair] or each[0].text) for pair, each in of_pairs.items()}
        by_use = self._share_out(term, targets)
        frequencies = {pair: sum(counts) for pair, counts in by_use.items()}
        uses = term.uses()
        segments = sum(uses)
        odds = {
            pair: self._odds_of(pair, frequency, targets[pair] in sources)
            for pair, frequency in frequencies.items()
            if frequency >= min(self._least_frequency, segments)
        }
        if not odds:
            return []
        best = max(odds, key=lambda pair: frequencies[pair] * odds[pair])
        is_name = term.is_name or targets[best] == sources[0]
        src = self._src.spell(of_term, self._pos[best], is_translation=False, is_name=is_name)[0]
        sources.append(_letters(src))
        is_plural = " " in src and self._src.is_inflected(src, of_term, self._pos[best])

        occasions = Occasions.of(self._pos[best], by_use[best], uses)
        translated = min(sum(frequencies.values()) + self._unlisted_votes(term), segments)
        rows: dict[str, Row] = {}
        for pair in odds:
            frequency, text, pos = frequencies[pair], targets[pair], self._pos[pair]
            repeats = text in sources
            if pair != best and not self._is_rival(pair, frequency, text, targets[best], repeats):
                continue
            spellings = of_pairs[pair]
            tgt, *variants = self._tgt.spell(
                spellings, pos, is_translation=True, is_name=repeats or is_plural
            )
            if quoted[pair]:
                tgt, variants = quoted[pair], []
            confidence = term.confidence * min(odds[pair] / odds[best], 1)
            if pair == best:
                is_fixed = repeats or self._is_set_off[pair] or (term.is_name and frequency > 1)
                expected = occasions.share_of_best(by_use[pair], is_fixed)
            else:
                expected = occasions.share_of_rival(by_use[pair], pos)
            entry = Entry(
                src,
                tgt,
                frequency=frequency,
                confidence=round(max(confidence, LEAST_CONFIDENCE), _DIGITS),
                share=frequency / translated,
                coverage=frequency / (segments + _UNSEEN_SEGMENTS),
                variants=tuple(variants),
                pos=occasions.pos if occasions.admits(pos) else pos,
                accuracy=expected * self._chances[pair],
                everyday=term.is_everyday or self._pos[best] == "ADV",
                untranslated=repeats or _letters(tgt) in sources,
            )
            _add(rows, Row(entry, pair))
        return sorted(rows.values(), key=_precedence)

    def _share_out(self, term: Term, targets: dict[int, str]) -> dict[int, list[int]]:
        """Each segment goes to one translation: of those that it holds, the one with most votes.

        But 管理者 goes before 管理, if that is seldom without it. The counts are by `Use`.
        """
        bits = {pair: 1 << (pair - term.pairs.start) for pair in targets}
        votes = self._votes

        def held(pair: int) -> int:
            return sum(count for _, pattern, count in term.segments if pattern & bits[pair])

        def precedence(whole: int) -> tuple[float, int]:
            outdone = [
                votes[part]
                for part in targets
                if part != whole
                and targets[part] in targets[whole]
                and votes[whole] >= _WHOLE_VOTES * votes[part]
                and held(whole) >= _WHOLE_SEGMENTS * held(part)
            ]
            return max([votes[whole], *outdone]), len(targets[whole])

        order = sorted(targets, key=precedence, reverse=True) if len(targets) > 1 else targets
        frequencies: dict[int, list[int]] = {}
        for use, pattern, count in term.segments:
            for pair in order:
                if pattern & bits[pair]:
                    frequencies.setdefault(pair, [0] * _KINDS_OF_USE)[use] += count
                    break
        return frequencies

    def _odds_of(self, pair: int, frequency: int, repeats_term: bool) -> float:
        # It is low if the translation is often in those segments by chance.
        steadiness = min((self._votes[pair] + 1) / (frequency + 1), 1)
        odds = self._odds[pair] * steadiness
        return odds * _UNTRANSLATED_ODDS if repeats_term else odds

    def _is_rival(
        self, pair: int, frequency: int, text: str, best: str, repeats_term: bool
    ) -> bool:
        """Whether a translation after the first is one, and no fault of the links."""
        is_suspect = repeats_term or text in best or best in text or frequency < _FEW_SEGMENTS
        least_share, least_consistency = _SUSPECT_RIVAL if is_suspect else _RIVAL
        is_well_linked = (
            self._vote_shares[pair] >= least_share
            and self._consistency[pair] >= least_consistency
            and self._votes[pair] >= _RIVAL_VOTES * frequency
        )
        return is_well_linked or spelling_key(text) == spelling_key(best)

    def _unlisted_votes(self, term: Term) -> float:
        """They stand for the segments with a translation too rare to have been counted."""
        first, past = term.pairs.start, term.pairs.stop
        total = self._votes[first] / self._vote_shares[first] - UNSEEN_VOTES
        return max(total - sum(self._votes[first:past]), 0)


def _letters(text: str) -> str:
    return text.casefold().translate(_NOT_LETTERS)


def _add(rows: dict[str, Row], row: Row) -> None:
    """Two translations come to one spelling if the lemmatiser kept their forms apart."""
    new = row.entry
    key = new.tgt.casefold()
    old, pair = rows.setdefault(key, row)
    if old is not new:
        names = "frequency", "share", "coverage", "accuracy"
        summed = {name: getattr(old, name) + getattr(new, name) for name in names}
        larger = max(old, new, key=lambda entry: entry.frequency or 0)
        rows[key] = Row(larger._replace(**summed), pair)


def _precedence(row: Row) -> tuple[float, float, str]:
    entry = row.entry
    return -(entry.frequency or 1) * (entry.confidence or 1), -(entry.coverage or 0), entry.tgt


def _parts_of_speech(pairs: Columns) -> list[str]:
    """What most of a pair's uses were tagged as. An untagged source takes its target's tag."""
    untagged = 1 - pairs["noun"] - pairs["verb"] - pairs["adjective"] - pairs["adverb"]
    shares = {
        "NOUN": pairs["noun"] + untagged * pairs["target noun"],
        "VERB": pairs["verb"] + untagged * pairs["target verb"],
        "ADJ": pairs["adjective"],
        "ADV": pairs["adverb"],
    }
    return np.select([share > 0.5 for share in shares.values()], list(shares), "").tolist()
