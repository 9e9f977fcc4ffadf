"""spaCy's tags for a sentence. It misreads commands, so it gets them with a subject put in."""

from collections.abc import Iterator
from typing import NamedTuple

import spacy
from spacy.tokens import Doc

from constraint_extractor.corpus.analysed import MARKUP_TAG, Analysed
from constraint_extractor.languages.spacy import ENGLISH_PIPELINE
from constraint_extractor.languages.tokens import with_plain_apostrophes
from constraint_extractor.workers import batches

from .wordnet import WordNet

HOLE = "Foo"  # the teacher reads this for a piece of code or a placeholder; the tagger, nothing
_SUBJECTS = {"VB": ["you", "should"], "VBZ": ["it"]}
_OPENS_AN_OBJECT = frozenset(
    "the a an this that these those your its their all any each it them whether".split()
)
_OPENS_A_CONDITION = frozenset("to if when in on for from after before once then otherwise".split())
_FINITE = ("VBZ", "VBP", "VBD", "MD")
_IRREGULAR_NEGATIONS = {"can't": "can", "cannot": "can", "won't": "will", "shan't": "shall"}
_LONGEST_SENTENCE = 70  # tokens


class Token(NamedTuple):
    """A word as the teacher reads it."""

    word: str
    pos: str  # Universal
    tag: str  # Penn
    relation: str
    head: int  # the distance to it; negative if it is before


def parse(sentences: list[str], wordnet: WordNet) -> Iterator[list[Token]]:
    """The sentences whose reading can be trusted."""
    pipeline = spacy.load(ENGLISH_PIPELINE, exclude=["ner", "lemmatizer", "senter"])

    def read(texts: list[list[str]]) -> list[list[Token]]:
        documents = (Doc(pipeline.vocab, list(map(_familiar, words))) for words in texts)
        return [
            [
                Token(word, t.pos_, t.tag_, t.dep_, t.head.i - t.i)
                for word, t in zip(words, document)
            ]
            for words, document in zip(texts, pipeline.pipe(documents, batch_size=64))
        ]

    for batch in batches(sentences):
        commands = []  # (words, the verb's place, its subject)
        for tokens in read(_words(batch)):
            words = [token.word for token in tokens]
            verb = _possible_command(words, wordnet)
            if verb is None or _has_own_subject(tokens, verb, wordnet):
                yield tokens
            elif _must_be_a_verb(tokens, verb, wordnet):
                subject = _SUBJECTS["VB" if wordnet.may_be(words[verb], "VB") else "VBZ"]
                commands.append((words, verb, subject))
        framed = [[*w[:v], *subject, w[v].lower(), *w[v + 1 :]] for w, v, subject in commands]
        for (words, verb, subject), tokens in zip(commands, read(framed)):
            del tokens[verb : verb + len(subject)]
            if tokens[verb].pos in ("VERB", "AUX"):
                # Heads before the verb are out of step now, so none of those words has one.
                tokens[:verb] = [token._replace(relation="", head=0) for token in tokens[:verb]]
                tokens[verb] = tokens[verb]._replace(word=words[verb], relation="", head=0)
                yield tokens


def _words(lines: list[str]) -> list[list[str]]:
    text = Analysed.of("english", lines)
    surfaces = list(map(with_plain_apostrophes, text.surfaces))
    is_markup = [
        tag == MARKUP_TAG and not surface.isalpha() and any(map(str.isalpha, surface))
        for surface, tag in zip(text.surfaces, text.tags)
    ]
    sentences = (
        [HOLE if is_markup[form] else surfaces[form] for *_, form in text.line_tokens(line)]
        for line in range(len(lines))
    )
    return [words for words in sentences if 0 < len(words) <= _LONGEST_SENTENCE]


def _familiar(word: str) -> str:
    """spaCy has only seen `doesn't` in two parts, so it gets the first."""
    return _IRREGULAR_NEGATIONS.get(word.lower()) or word.removesuffix("n't") or word


def _possible_command(words: list[str], wordnet: WordNet) -> int | None:
    """The place of a word that may be a verb with no subject: the first, or one after a comma."""
    if words[0].lower() in _OPENS_A_CONDITION and "," in words[:-1]:
        place = words.index(",") + 1
        return place if words[place].islower() and wordnet.may_be(words[place], "VB") else None
    return 0 if wordnet.may_be(words[0], "VB", "VBZ") else None


def _has_own_subject(tokens: list[Token], place: int, wordnet: WordNet) -> bool:
    """Whether the main verb comes later, and is a word that the teacher cannot have mistaken."""
    return tokens[place].pos != "VERB" and any(
        token.tag in _FINITE and (token.pos == "AUX" or not wordnet.may_be(token.word, "NN", "NNS"))
        for k, token in enumerate(tokens[place + 1 :], place + 1)
        if token.relation == "ROOT"
        or (token.relation.startswith("aux") and tokens[k + token.head].relation == "ROOT")
    )


def _must_be_a_verb(tokens: list[Token], place: int, wordnet: WordNet) -> bool:
    """It can be nothing else, an object follows it, or its sentence has no other main verb."""
    if not wordnet.may_be(tokens[place].word, "NN", "NNS", "JJ", "RB"):
        return True
    following = tokens[place + 1].word if place + 1 < len(tokens) else "of"
    if following in _OPENS_AN_OBJECT:
        return True
    has_main_verb = any(t.relation == "ROOT" and t.tag in _FINITE for t in tokens[place + 1 :])
    return tokens[-1].word in (".", ":") and following != "of" and not has_main_verb
