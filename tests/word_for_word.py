"""A whole Backend that translates word for word, and a pipeline around any Backend."""

import re
import string

import numpy as np

from constraint_extractor import InputError
from constraint_extractor.engines.searching import SearchingEngine
from constraint_extractor.search.backend import Backend
from constraint_extractor.search.settings import SearchSettings
from constraint_extractor.search.vocabulary import Vocabulary
from constraint_extractor.translation.pipeline import Pipeline
from constraint_extractor.translation.settings import PipelineSettings

EOS, UNK = 0, 1
# Each source word's translations, the likeliest first. Any other word is copied.
LEXICON = {
    "viele": ["many"],
    "die": ["the", "some"],
    "und": ["and"],
    "sind": ["are"],
    "alt": ["old", "ancient"],
    "rote": ["red"],
    "Tempel": ["churches", "temples"],
    "Schrein": ["Shrine"],
    "Bahnhof": ["depot"],
    "Halt": ["station"],
    "Grab": ["graves", "tombs"],
    "nochmal": [],
}
WORDS = [word for words in LEXICON.values() for word in words] + ["temple", "tomb"]
TEXTS = ["", "<unk>", " ", *(f" {word}" for word in WORDS), *string.ascii_letters, *"0123456789.,'"]


class WordForWord(Backend):
    """Its n-th word translates the source's n-th; with `backwards`, the n-th from the end."""

    def __init__(self, backwards=False, spaced=True):
        self.vocabulary = Vocabulary(
            list(TEXTS), [0, 0, *[1] * (len(TEXTS) - 2)], EOS, UNK, True, spaced=spaced
        )
        self.backwards, self.searches = backwards, 0

    def encode(self, text, terms=()):
        return list(text.encode())

    def max_output_length(self, source):
        if len(source) > 500:
            raise InputError("the source is too long")
        return 500

    def scorer(self, sources):
        self.searches += 1
        targets = [self._choices(bytes(source).decode()) for source in sources]

        def answer(query):
            rows = zip(query.lines, query.prefixes)
            scores = np.array(
                [self._next(targets[k], prefix[1:]) for k, prefix in rows], np.float32
            )
            best = np.argsort(-scores, 1, kind="stable")[:, : query.top]
            return best, *(np.take_along_axis(scores, at, 1) for at in (best, query.wanted))

        return answer

    def _choices(self, text):
        words = [re.sub("[^A-Za-z0-9.,]", "", word) for word in text.split()]
        choices = [LEXICON.get(word, [word]) for word in words if word]
        return [each for each in (choices[::-1] if self.backwards else choices) if each]

    def _next(self, choices, prefix):
        *done, last = "".join(TEXTS[token] for token in prefix).split(" ")
        scores = np.full(len(TEXTS), -14.0)
        scores[[EOS, UNK]] = -30
        current = choices[len(done) - 1] if 0 < len(done) <= len(choices) else []
        unfinished = [word for word in current if word.startswith(last) and word != last]
        if unfinished and last not in current:
            scores[TEXTS.index(unfinished[0][len(last)])] = 0
        elif len(done) >= len(choices):
            scores[EOS] = 0
        else:
            for rank, word in enumerate(choices[len(done)]):
                scores[TEXTS.index(f" {word}" if word in WORDS else " ")] = -3 * rank
        return scores - np.log(np.exp(scores).sum())


def pipeline_of(backend=None, languages=("de", "en"), check=False, **search):
    search = SearchSettings(marks_unknown=check, **search)
    settings = PipelineSettings(check=check, nbest=search.nbest)
    return Pipeline(SearchingEngine(backend or WordForWord(), search), settings, *languages)
