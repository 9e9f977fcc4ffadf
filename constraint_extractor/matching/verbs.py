"""Telling which matches of a term are surely used as verbs."""

import numpy as np

from ..corpus.analysed import Analysed
from ..languages.language import Language
from ..languages.tokens import UNIVERSAL, universal_class
from .matches import INFLECTED, Matches, bounds_of

_VERB = UNIVERSAL.index("VERB")
_BEFORE_A_VERB = [UNIVERSAL.index(name) for name in ("AUX", "PART", "PRON")]
_OPENS_AN_OBJECT = [UNIVERSAL.index(name) for name in ("DET", "PRON")]
_ENDINGS_OF_NO_NOUN = ("ed", "ing")


def are_verbs(text: Analysed, matches: Matches, language: Language) -> np.ndarray:
    """(matches) whether each is one word that is used as a verb.

    Taggers often take a noun for a verb, so a neighbour must show it too: an auxiliary, `to` or a
    pronoun before it, or an object after it. An ending that no noun takes shows it alone.
    """
    if not language.morphology.has_bare_imperatives or not len(matches.line):
        return np.zeros(len(matches.line), bool)
    classes = np.array(list(map(universal_class, text.tags)))[text.tokens]
    line_starts = bounds_of(text.lines)
    token_starts = np.repeat(line_starts[:-1], np.diff(text.bounds)) + text.starts
    tokens = token_starts.searchsorted(line_starts[matches.line] + matches.start, side="right") - 1
    is_first = tokens == text.bounds[matches.line]
    is_last = tokens + 1 == text.bounds[matches.line + 1]
    follows_auxiliary = np.isin(classes[tokens - 1], _BEFORE_A_VERB) & ~is_first
    has_object = np.isin(classes[(tokens + 1) % len(classes)], _OPENS_AN_OBJECT) & ~is_last
    is_tagged = (classes[tokens] == _VERB) & (follows_auxiliary | has_object)
    is_imperative = is_first & has_object  # the tagger does not know these
    is_participle = matches.distance == INFLECTED
    for row in np.flatnonzero(is_participle):
        line = text.lines[matches.line[row]]
        is_participle[row] = line.endswith(_ENDINGS_OF_NO_NOUN, 0, matches.end[row])
    return (text.ends[tokens] == matches.end) & (is_tagged | is_imperative | is_participle)
