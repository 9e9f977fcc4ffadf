"""German: a noun with its article, adjectives and relative pronoun; compounds; separable verbs."""

import re
from collections.abc import Iterator
from itertools import product
from typing import NamedTuple

from ..language import Language
from .slot import FEMININE, MASCULINE, NEUTER, Edit, Rewrite, Slot, with_capitals_of

_GERMAN = Language.of("de")
_PLURAL = "p"  # it declines as a fourth gender would
_NOMINATIVE, _ACCUSATIVE, _DATIVE, _GENITIVE = _CASES = "NADG"
Cell = tuple[str, str]  # a case and a gender


def _declension(forms: str) -> dict[Cell, str]:
    cells = product(_CASES, (MASCULINE, FEMININE, NEUTER, _PLURAL))
    return {cell: form.strip("-") for cell, form in zip(cells, forms.split(), strict=True)}


_DEFINITE = _declension("der die das die  den die das die  dem der dem den  des der des der")
_RELATIVE = _declension(
    "der die das die  den die das die  dem der dem denen  dessen deren dessen deren"
)
_LIKE_DIESER = _declension("er e es e  en e es e  em er em en  es er es er")
_LIKE_EIN = _declension("- e - e  en e - e  em er em en  es er es er")
_STRONG = _declension("er e es e  en e es e  em er em en  en er en er")
_WEAK = _declension("e e e en  en e e en  en en en en  en en en en")
_MIXED = {cell: (_WEAK if ending else _STRONG)[cell] for cell, ending in _LIKE_EIN.items()}
# Each determiner's forms, and the endings of the adjectives after it.
_DETERMINERS = [
    (_DEFINITE, _WEAK),
    *(
        ({cell: stem + ending for cell, ending in _LIKE_DIESER.items()}, _WEAK)
        for stem in "dies jed welch solch jen manch all".split()
    ),
    *(
        ({cell: stem + ending for cell, ending in _LIKE_EIN.items()}, _MIXED)
        for stem in "ein kein mein dein sein ihr unser".split()
    ),
]
_CONTRACTIONS = {
    "im": "in dem",
    "am": "an dem",
    "vom": "von dem",
    "beim": "bei dem",
    "zum": "zu dem",
    "zur": "zu der",
    "ins": "in das",
    "ans": "an das",
}
_CONTRACTED = {words: word for word, words in _CONTRACTIONS.items() if not word.endswith("s")}
_CASES_AFTER = {
    **dict.fromkeys("ab aus außer bei gemäß mit nach seit von zu".split(), _DATIVE),
    **dict.fromkeys("durch für gegen ohne".split(), _ACCUSATIVE),
    **dict.fromkeys(
        "an auf hinter in neben über unter vor zwischen".split(), _DATIVE + _ACCUSATIVE
    ),
    **dict.fromkeys("anhand aufgrund außerhalb innerhalb mithilfe mittels".split(), _GENITIVE),
}
_GENDER_BY_ENDING = {
    FEMININE: re.compile(
        r"(?:(?<!spr)(?<!schw)ung|thek|[^o]tur|heit|keit|schaft|[sgtx]ion|tät|enz|anz|[^n]ie)$"
    ),
    NEUTER: re.compile(r"(?:chen|lein|ment|[^a]um|[lnt]ing|ett|[bo]jekt|(?<!laub)(?<!kennt)nis)$"),
    MASCULINE: re.compile(r"(?:ismus|[as]tor|sor)$"),
}
_WEAK_NOUN = re.compile(
    r"(?i)(?:kunde|name|kollege|experte|buchstabe|zeuge|bote|loge|mensch|[ae]nt|[^lr]ist|mat|dat)$"
)
_TOKEN = re.compile(r"[\w-]+|[^\w\s\"„“”»«']")
_NUMBER = re.compile(r"\d+|zwei|drei|vier|fünf|sechs|sieben|acht|neun|zehn")
_ADJECTIVE = re.compile(r"(.{3,}?)(e[mnrs]?)")
_START_OF_A_COMPOUND = re.compile(r"[\w-]*$")
_RELATIVE_CLAUSE = re.compile(r"[\"“”«]?, (?:(\w+) )??(de(?:r|n|m|nen|ssen|ren)|die|das)\b")
_END_OF_A_CLAUSE = re.compile(r"\s*(?:[,;:!?(]|\.(?!\w)|$)|\s(?:und|oder) (?=[a-zäöü]+ Sie\b)")
_OPENS_A_SENTENCE = re.compile(r"(?:^|[.!?:]\s)\W*$")
_LONGEST_PHRASE = 120  # characters before a noun
_BEFORE_A_LINKING_S = ("ung", "heit", "keit", "schaft", "ion", "tät", "ling", "tum")
_SHORTEST_PART = 3  # letters of a compound's part


class _Phrase(NamedTuple):
    """What stands before a noun."""

    adjectives: list[re.Match[str]]
    determiner: re.Match[str] | None
    preposition: re.Match[str] | None


def noun_of(term: str) -> str:
    """The noun that a term ends with; nothing if it is no noun."""
    noun = re.split(r"[ -]", term)[-1]
    return noun if noun[:1].isupper() else ""


def genders_of(noun: str) -> str:
    """As far as its ending and its forms tell: a feminine noun has no genitive in `s`."""
    for gender, ending in _GENDER_BY_ENDING.items():
        if ending.search(noun) and len(noun) > len("Ding"):
            return gender
    forms = _GERMAN.forms(noun)
    if len(forms) > 1 and noun + "em" not in forms:  # else they are only guessed
        if any(noun + ending in forms for ending in ("s", "es", "ns", "ses")):
            is_loanword = noun.endswith(tuple("aeiouy")) or len(forms) == 2  # `die Shell`
            return MASCULINE + NEUTER + FEMININE * is_loanword
        return MASCULINE if _WEAK_NOUN.search(noun) else FEMININE
    return MASCULINE + FEMININE + NEUTER


def frames(noun: str, gender: str) -> list[tuple[str, str]]:
    """Phrases that show a gender to a model: English ones with a gap, and their translations."""
    nominative, accusative = (_NOMINATIVE, gender), (_ACCUSATIVE, gender)
    return [
        ("The ... is new.", f"{_DEFINITE[nominative].capitalize()} {noun} ist neu."),
        ("It is a new ....", f"Es ist ein{_LIKE_EIN[nominative]} neu{_MIXED[nominative]} {noun}."),
        ("Select this ....", f"Wählen Sie dies{_LIKE_DIESER[accusative]} {noun}."),
    ]


def rewrites(slot: Slot) -> Iterator[Rewrite]:
    """Those of a noun. There are several if the case, a gender or a plural is in doubt."""
    follower = slot.text[slot.end : slot.end + 1]
    is_in_a_word = slot.start and (slot.text[slot.start - 1].isalpha() or follower.isalpha())
    is_lower_case = slot.old.islower() and _GERMAN.morphology.is_common_word(slot.old)
    if (is_lower_case and not is_in_a_word) or slot.text.startswith(" Sie ", slot.end):
        return  # a noun cannot stand for a verb or an adjective
    if follower.isalpha() or follower == "-":
        yield from _as_modifier(slot)
        return
    start = slot.start - len(_START_OF_A_COMPOUND.search(slot.text, 0, slot.start)[0])  # type: ignore[index]
    phrase = _phrase_before(slot.text, start)
    old_noun = re.split(r"[ -]", slot.old)[-1].capitalize()
    is_plural_only = _is_plural_only(noun_of(slot.term))
    for (case, old_gender), forms, endings in _readings(phrase, old_noun, slot):
        is_plural = old_gender == _PLURAL or is_plural_only
        for gender in _PLURAL if is_plural else slot.genders:
            cell = case, gender
            agreeing = list(_agreeing(phrase, cell, forms, endings))
            nouns = _declined(slot, cell, endings, phrase)
            for noun, pronoun in product(nouns, _pronouns(slot, old_gender, gender)):
                yield (*agreeing, noun, *pronoun)


def _phrase_before(text: str, start: int) -> _Phrase:
    tokens = list(_TOKEN.finditer(text, max(start - _LONGEST_PHRASE, 0), start))
    adjectives: list[re.Match[str]] = []
    while tokens:
        word = tokens[-1][0]
        is_joint = word in (",", "und", "oder") and len(tokens) > 1 and _is_adjective(tokens[-2][0])
        is_adverb = word.islower() and word not in _GERMAN.function_words and word[-2:] != "en"
        if _is_adjective(word):
            adjectives.append(tokens[-1])
        elif not (adjectives and (is_joint or is_adverb)) and not _NUMBER.fullmatch(word):
            break
        tokens.pop()
    last = tokens[-1][0].lower() if tokens else ""
    is_determiner = last in _CONTRACTIONS or any(last in own.values() for own, _ in _DETERMINERS)
    determiner = tokens.pop() if is_determiner else None
    has_preposition = last not in _CONTRACTIONS and tokens and tokens[-1][0].lower() in _CASES_AFTER
    return _Phrase(adjectives, determiner, tokens[-1] if has_preposition else None)


def _is_adjective(word: str) -> bool:
    lower = word.lower()
    parts = _ADJECTIVE.fullmatch(lower)
    if not parts or lower in _GERMAN.function_words or lower in _CONTRACTIONS:
        return False
    if word != lower and _GERMAN.morphology.is_common_word(word) and _GERMAN.lemma(word).istitle():
        return _GERMAN.lemma(lower) == parts[1]  # `Neue` opens a sentence, and `Ende` is a noun
    lemma = _GERMAN.lemma(lower)
    return lemma != lower or not _GERMAN.morphology.is_common_word(lower) and word == lower


def _readings(
    phrase: _Phrase, noun: str, slot: Slot
) -> list[tuple[Cell, dict[Cell, str], dict[Cell, str]]]:
    """Each cell that the old phrase may be in, with its determiner's forms and its endings."""
    word = phrase.determiner[0].lower() if phrase.determiner else ""
    preposition, _, word = _CONTRACTIONS.get(word, word).rpartition(" ")
    preposition = phrase.preposition[0].lower() if phrase.preposition else preposition
    paradigms = _DETERMINERS if word else [(dict.fromkeys(_STRONG, ""), _STRONG)]
    readings = [
        (cell, forms, endings)
        for forms, endings in paradigms
        for cell, form in forms.items()
        if form == word
    ]
    adjectives = [each[0] for each in phrase.adjectives]
    adjectives += filter(_is_adjective, slot.old.split()[:-1])
    written = {parts[2] for parts in map(_ADJECTIVE.fullmatch, adjectives) if parts}
    lemma = _GERMAN.lemma(noun)
    genders = genders_of(lemma)
    may_be_plural = lemma != noun or not _GERMAN.morphology.plurals(lemma) or _is_plural_only(noun)
    may_be_singular = noun in (lemma, lemma + "s", lemma + "es") or slot.is_plural is False
    may_be_singular = may_be_singular and not _is_plural_only(noun)
    is_dative_plural = noun.endswith("n") and noun[:-1] in _plurals(lemma, _GERMAN.forms(lemma))
    before = slot.text[: phrase.determiner.start()].split()[-1:] if phrase.determiner else []
    follows_a_noun = (
        not preposition and any(map(_is_noun, before)) and word in ("der", "des", "eines")
    )
    # Each test narrows the readings, unless it would leave none: the old phrase may be wrong.
    tests = [
        lambda cell, endings: written <= {endings[cell]},
        lambda cell, _: cell[0] in _CASES_AFTER.get(preposition, _CASES),
        lambda cell, _: may_be_plural if cell[1] == _PLURAL else may_be_singular,
        lambda cell, _: cell[1] in genders + _PLURAL,
        lambda cell, _: word.endswith("s") or cell[1] in _PLURAL + FEMININE or noun == lemma,
        lambda cell, _: slot.is_plural in (None, cell[1] == _PLURAL),
        lambda cell, _: not is_dative_plural or cell[1] != _PLURAL or cell[0] == _DATIVE,
        lambda cell, _: cell[1] != _PLURAL or slot.is_plural or noun != lemma,
        lambda cell, _: cell[0] == _GENITIVE or not follows_a_noun,
        lambda cell, _: word or adjectives or preposition or cell[0] == _NOMINATIVE,
    ]
    for test in tests:
        readings = [each for each in readings if test(each[0], each[2])] or readings
    return readings


def _is_noun(word: str) -> bool:
    return (
        word.istitle()
        and word.isalpha()
        and word.lower() not in _GERMAN.function_words
        and (_GERMAN.lemma(word).istitle())
    )


def _is_plural_only(noun: str) -> bool:
    """Also a term that is listed in the plural."""
    is_listed_so = noun.endswith("en") and _GERMAN.lemma(noun) in (noun[:-1], noun[:-2])
    return is_listed_so or noun.lower().endswith(("daten", "kosten", "medien"))


def _agreeing(
    phrase: _Phrase, cell: Cell, forms: dict[Cell, str], endings: dict[Cell, str]
) -> Iterator[Edit]:
    if old := phrase.determiner:
        start, new = old.start(), forms[cell]
        preposition, _, article = _CONTRACTIONS.get(old[0].lower(), old[0].lower()).rpartition(" ")
        if phrase.preposition and f"{phrase.preposition[0].lower()} {new}" in _CONTRACTED:
            start, preposition = phrase.preposition.start(), phrase.preposition[0].lower()
        if cell[1] == _PLURAL and forms[_NOMINATIVE, MASCULINE] == "ein":
            yield Edit(old.start(), old.end() + 1, "")
            endings = _STRONG
        elif new != article:
            words = f"{preposition} {new}".strip()
            written = with_capitals_of(old.string[start:], _CONTRACTED.get(words, words))
            yield Edit(start, old.end(), written)
    for adjective in phrase.adjectives:
        yield Edit(*adjective.span(), _with_ending(adjective[0], endings[cell]))


def _with_ending(adjective: str, ending: str) -> str:
    parts = _ADJECTIVE.fullmatch(adjective)
    return parts[1] + ending if parts else adjective


def _declined(slot: Slot, cell: Cell, endings: dict[Cell, str], phrase: _Phrase) -> Iterator[Edit]:
    """The term, whose own adjectives decline too."""
    *first, last = slot.term.split(" ")
    words = [_with_ending(word, endings[cell]) if _is_adjective(word) else word for word in first]
    if any(word in _GERMAN.function_words for word in first):  # its noun is not its last word
        yield slot.filled(slot.term)
        return
    prefix, hyphen, noun = last.rpartition("-")
    for form in _noun_forms(noun, cell, bool(phrase.determiner or phrase.adjectives or words)):
        yield _joined_on(slot, " ".join([*words, prefix + hyphen + form]))


def _noun_forms(noun: str, cell: Cell, has_attribute: bool) -> list[str]:
    case, gender = cell
    if _is_plural_only(noun):
        return [noun]
    forms = _GERMAN.forms(noun)
    if gender == _PLURAL:
        plurals = _plurals(noun, forms)
        takes_n = (case == _DATIVE and not each.endswith(("n", "s", "a", "i")) for each in plurals)
        return [each + "n" * is_taken for each, is_taken in zip(plurals, takes_n)]
    if gender == FEMININE or not has_attribute or noun.isupper():
        return [noun]
    is_weak = gender == MASCULINE and noun + "s" not in forms and _WEAK_NOUN.search(noun)
    if is_weak and case != _NOMINATIVE:
        return [noun.removesuffix("e") + "en"]
    if case != _GENITIVE or noun.endswith("us"):
        return [noun]
    is_sibilant = noun.endswith(("s", "ß", "x", "z"))
    return [noun + ("ses" if noun.endswith("nis") else "es" if is_sibilant else "s")]


def _plurals(noun: str, forms: list[str]) -> list[str]:
    """The likeliest first. The table does not say which of a noun's forms they are."""
    if noun.isupper():
        return [noun + "s"]
    if _GENDER_BY_ENDING[FEMININE].search(noun) or noun.lower().endswith("typ"):
        return [noun.removesuffix("e") + "en"]
    listed = _GERMAN.morphology.plurals(noun) or [
        f for f in forms if f in (noun + "e", noun + "se")
    ]
    if not listed:
        return [noun] if noun.endswith(("er", "el", "en", "lein", "s")) else [noun + "s"]
    if noun + "em" in forms:  # they are only guessed, as they are for a loanword
        return [noun + "s"]
    # A form in `n` is a dative if the table also has it without the `n`.
    plain = [form for form in listed if not (form.endswith("n") and form[:-1] in listed)]
    own = [form for form in plain if form not in (noun + "s", noun + "es", noun + "ns")]
    own = [form for form in own if form + "n" in listed] or own or [noun + "s"]
    return sorted(own, key=_GERMAN.frequency, reverse=True)[:2]


def _joined_on(slot: Slot, form: str) -> Edit:
    """A form as a word of its own, or as a later part of a compound."""
    if not slot.text[slot.start - 1 : slot.start].isalpha() or not slot.start:
        opens_a_sentence = _OPENS_A_SENTENCE.search(slot.text, 0, slot.start)
        keeps_its_case = " " in form and not opens_a_sentence and not slot.text.isupper()
        return Edit(slot.start, slot.end, form) if keeps_its_case else slot.filled(form)
    if form.isalpha() and form[1:].islower():
        return Edit(slot.start, slot.end, form.lower())
    return Edit(slot.start, slot.end, "-" + form.replace(" ", "-"))


def _as_modifier(slot: Slot) -> Iterator[Rewrite]:
    """The term as an earlier part of a compound, where nothing agrees with it."""
    term, rest = slot.term, slot.text[slot.end : slot.end + 1]
    if rest == "-" and not slot.text[slot.end + 1 : slot.end + 2].isspace():
        yield (_joined_on(slot, term.replace(" ", "-") + "s" * term.endswith(_BEFORE_A_LINKING_S)),)
    elif not term.isalpha() or not term[1:].islower():
        edit = _joined_on(slot, term.replace(" ", "-"))
        yield (Edit(edit.start, edit.end + 1, f"{edit.text}-{rest.upper().strip('-')}"),)
    else:
        links = (
            ["s"] if term.endswith(_BEFORE_A_LINKING_S) else ["", "n" if term[-1] == "e" else "s"]
        )
        yield from ((_joined_on(slot, term + link),) for link in links)


def _pronouns(slot: Slot, old: str, new: str) -> list[Rewrite]:
    """The relative pronoun that follows the noun, in each case that it may be in."""
    clause = _RELATIVE_CLAUSE.match(slot.text, slot.end)
    if not clause or old == new or (clause[1] and clause[1] not in _CASES_AFTER):
        return [()]
    cases = [c for c in _CASES_AFTER.get(clause[1], _CASES) if _RELATIVE[c, old] == clause[2]]
    return [(Edit(*clause.span(2), _RELATIVE[case, new]),) for case in cases] or [()]


def may_give_way_to_a_verb(slot: Slot) -> bool:
    """A noun may not, unless it is an infinitive with a capital."""
    word = slot.old.lower()
    is_verb = _GERMAN.morphology.is_common_word(word) and _GERMAN.lemma(word).endswith("n")
    is_plural = _GERMAN.lemma(slot.old) != slot.old and slot.is_plural
    return slot.old.islower() or (is_verb and _GERMAN.lemma(word).islower() and not is_plural)


def separated(slot: Slot, rewrite: Rewrite) -> Iterator[Rewrite]:
    """A rewrite of a verb, without the old verb's prefix; and with its own at the clause's end."""
    prefixes = _GERMAN.morphology.separable_prefixes
    end = _END_OF_A_CLAUSE.search(slot.text, slot.end).start()  # type: ignore[union-attr]
    last = slot.text[slot.end : end].rpartition(" ")[2]
    had_prefix = last in prefixes and end > slot.end
    tail = Edit(end - (len(last) + 1) * had_prefix, end, "")
    (edit,), form = rewrite, rewrite[0].text.lower()
    verbs = [(prefix, form.removeprefix(prefix)) for prefix in prefixes if form.startswith(prefix)]
    apart = [
        (edit._replace(text=slot.filled(verb).text), tail._replace(text=f" {prefix}"))
        for prefix, verb in sorted(verbs)
        if end > slot.end and len(verb) > _SHORTEST_PART and not verb.startswith(("ge", "zu"))
        if _GERMAN.morphology.is_common_word(verb)
    ]
    is_in_main_clause = had_prefix or slot.text.startswith(" Sie ", slot.end)
    if not (apart and is_in_main_clause):
        yield edit, tail
    yield from apart
