"""Commands, headings and labels, cut by rule from parsed sentences, whose tags they keep."""

from collections.abc import Iterator
from random import Random

from .teacher import HOLE, Token
from .wordnet import WordNet

Tagged = list[tuple[str, str]]  # each word with its Universal tag

# The chance that a verb with its complements is used, by its Penn tag, and that a noun phrase is
# whose first word cannot be a verb. The other noun phrases are all used.
_VERB_CHANCES, _NOUN_CHANCE = {"VB": 0.7, "VBP": 0.5, "VBZ": 0.3, "VBG": 0.15}, 0.15
_TITLE_CHANCE, _CAPITALS_CHANCE, _LABEL_CHANCE = 0.35, 0.03, 0.5
_PLEASE_CHANCE = _NUMBER_CHANCE = 0.03
# A model-written list of the verbs that open the labels of buttons and menus, and the chance that
# one is put before an object.
_INTERFACE_VERBS = """add apply cancel change check choose clear close copy create cut delete
    disable download edit enable enter export find hide import insert load manage move open paste
    print refresh remove rename replace reset run save select send set show sort start stop update
    upload use view""".split()
_INTERFACE_CHANCE = 0.1
_ARTICLES = frozenset("a an the".split())
_MODIFIERS = frozenset("compound amod nmod".split())
_SMALL_IN_A_TITLE = frozenset("ADP DET CCONJ PART SCONJ".split())
_LONGEST_SENTENCE, _LONGEST_LABEL = 14, 5  # tokens


def examples(tokens: list[Token], wordnet: WordNet, random: Random) -> Iterator[Tagged]:
    """The sentence itself, and some of what can be made of it."""
    words = [(token.word, token.pos) for token in tokens]
    yield _without_holes(words)
    last_words = _last_words(tokens)
    for k, token in enumerate(tokens):
        phrase = _without_holes(words[k : last_words[k] + 1])
        if token.pos == "VERB" and len(phrase) > 1:
            if random.random() < _VERB_CHANCES.get(token.tag, 0):
                yield _command(phrase, token.tag == "VB", random)
        elif token.pos == "NOUN" and token.relation not in _MODIFIERS:
            start = _first_modifier(tokens, k)
            looks_like_a_command = wordnet.may_be(tokens[start].word, "VB", "VBZ")
            if not looks_like_a_command and random.random() > _NOUN_CHANCE:
                continue
            if token.relation.startswith("nsubj") and token.head > 0:
                yield _sentence(_without_holes(words[start : last_words[k + token.head] + 1]))
            if token.relation == "dobj" and random.random() < _INTERFACE_CHANCE:
                verb = random.choice(_INTERFACE_VERBS), "VERB"
                yield _label([verb, *_without_holes(words[start : k + 1])], random)
            complement = phrase[1:] if len(phrase) <= _LONGEST_LABEL else []
            if random.random() < _NUMBER_CHANCE:  # as in "Valve 5"
                complement = [(str(random.randrange(1, 30)), "NUM"), *complement]
            if start < k or complement:
                yield _label(_without_holes(words[start : k + 1]) + complement, random)


def compounds(wordnet: WordNet, random: Random) -> Iterator[Tagged]:
    """Labels such as "Spark plug", whose first word could be a verb."""
    for words in wordnet.compounds():
        are_nouns = all(wordnet.may_be(word, "NN", "NNS") for word in words)
        if are_nouns and wordnet.may_be(words[0], "VB") and not wordnet.may_be(words[0], "JJ"):
            yield _label([(word, "NOUN") for word in words], random)


def _last_words(tokens: list[Token]) -> list[int]:
    """For each token, the last that depends on it, however indirectly."""
    last = list(range(len(tokens)))
    for k in reversed(range(len(tokens))):
        head = k + tokens[k].head
        if 0 <= head < k and tokens[k].pos != "PUNCT":
            last[head] = max(last[head], last[k])
    return last


def _first_modifier(tokens: list[Token], noun: int) -> int:
    start = noun
    while start and tokens[start - 1].relation in _MODIFIERS:
        start -= 1
    return start


def _command(phrase: Tagged, is_infinitive: bool, random: Random) -> Tagged:
    """Such as "Open the file.", "Please open the file." or "Open File"."""
    if is_infinitive and random.random() < _PLEASE_CHANCE:
        return _sentence([("please", "INTJ"), *phrase])
    bare = [(word, pos) for word, pos in phrase if word not in _ARTICLES]
    if random.random() >= _LABEL_CHANCE:
        return _sentence(phrase)
    return _label(bare, random) if len(bare) <= _LONGEST_LABEL else _sentence(bare)


def _sentence(phrase: Tagged) -> Tagged:
    return [*_opening_a_line(phrase[:_LONGEST_SENTENCE]), (".", "PUNCT")]


def _label(phrase: Tagged, random: Random) -> Tagged:
    """With one capital, in Title Case or all in capitals."""
    chance = random.random()
    if chance < _CAPITALS_CHANCE:
        return [(word.upper(), pos) for word, pos in phrase]
    if chance < _TITLE_CHANCE:
        phrase = [(w if pos in _SMALL_IN_A_TITLE else _capital(w), pos) for w, pos in phrase]
    return _opening_a_line(phrase)


def _opening_a_line(phrase: Tagged) -> Tagged:
    return [(_capital(word), pos) for word, pos in phrase[:1]] + phrase[1:]


def _capital(word: str) -> str:
    return word[:1].upper() + word[1:]


def _without_holes(words: Tagged) -> Tagged:
    return [(word, pos) for word, pos in words if word != HOLE]
