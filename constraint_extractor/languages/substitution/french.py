"""French: a noun with its determiner, its adjectives and its participle; and elision."""

import re
from collections.abc import Iterator
from itertools import product

from ..language import Language
from .slot import FEMININE, MASCULINE, Edit, Rewrite, Slot, with_capitals_of

_FRENCH = Language.of("fr")
# Each determiner: masculine, feminine; the two before a vowel; and the two in the plural.
_DETERMINERS = [
    forms.replace("_", " ").split("|")
    for forms in """
    du_|de_la_|de_l'|de_l'|des_|des_  au_|à_la_|à_l'|à_l'|aux_|aux_
    le_|la_|l'|l'|les_|les_  un_|une_|un_|une_|des_|des_  ce_|cette_|cet_|cette_|ces_|ces_
    son_|sa_|son_|son_|ses_|ses_  mon_|ma_|mon_|mon_|mes_|mes_  de_|de_|d'|d'|de_|de_
    aucun_|aucune_|aucun_|aucune_|aucuns_|aucunes_  quel_|quelle_|quel_|quelle_|quels_|quelles_
    notre_|notre_|notre_|notre_|nos_|nos_  votre_|votre_|votre_|votre_|vos_|vos_
    leur_|leur_|leur_|leur_|leurs_|leurs_  tout_|toute_|tout_|toute_|tous_|toutes_
    """.split()
]
_PLURAL_FORMS = 4  # the index of the first
_BEFORE_THE_NOUN = """nouve(?:au|l|lle|aux|lles) (?:premi|derni)[eè]re?s? différente?s
    (?:seul|grand|petit|prochain|second|meilleur|certain|mauvais|court|haut|fort)e?s? bon(?:ne)?s?
    ancien(?:ne)?s? (?:autre|même|propre|simple)s? nombreu(?:x|ses) principa(?:le?s?|ux)"""
_FORMS = sorted({form for forms in _DETERMINERS for form in forms}, key=len, reverse=True)
# It always matches, if only with nothing, as after `qu'`.
_PHRASE = re.compile(
    r"(?:(?<![\w'’])|$)(?P<all>tou(?:te?|s|tes) )??"
    rf"(?:(?P<elided>d['’](?=une? ))?(?P<determiner>{'|'.join(_FORMS).replace("'", "['’]")}))?"
    rf"(?P<adjectives>(?:(?:{'|'.join(_BEFORE_THE_NOUN.split())}) )*)(?P<quote>[«\"“]\s?)?$",
    re.IGNORECASE,
)
_ADJECTIVE_AFTER = re.compile(
    r"\s?[»\"”]?(?: (?:et|ou|non|très|plus|déjà|\w+ment))* (?P<word>[a-zà-ÿ]+)(?![\w'’-])"
)
_COMPLEMENT = re.compile(r" d(?:e |['’])\w+")
_PREDICATE = re.compile(
    r"[^,;:.!?()]{0,60}?\b(?:est|sont|été|être|sera|seront|soit|soient|était|étaient)"
    r"(?: (?:pas|plus|déjà|alors|ensuite|toujours|encore|donc|aussi|bien|\w+ment))*"
    r" (?P<word>[a-zà-ÿ]+)(?![\w'’-])"
)
_OPENS_A_CLAUSE = re.compile(
    r"(?:^|[,;:.!?(]|\b(?:que|qu['’]|si|lorsque|lorsqu['’]|quand|car|et|mais|où|dont))\s*$", re.I
)
_ELIDING = re.compile(r"(?<![\w'’])(?:(de|que|se|ne|le|la) |(d|qu|s|n)['’])$", re.IGNORECASE)
_VOWEL = re.compile(
    r"(?i)(?!onz|oui|h(?:a[cimnrsu]|all|ors|on|ub|iér|éro|ou))[aàâeéèêiîoôuœh]|y[^aeiou]"
)
# The endings of an adjective, masculine and feminine.
_ENDINGS = [
    pair.split("|")
    for pair in """eaux|elles eau|elle aux|ales eux|euses eux|euse ifs|ives if|ive ers|ères er|ère
    els|elles el|elle ens|ennes en|enne ons|onnes on|onne ets|ètes et|ète cs|ques c|que
    s|es s|ses |e""".split()
]
_GENDER_BY_ENDING = {
    FEMININE: re.compile(
        r"(?:[tsx]ion|[^ô]ité|[ae]nce|[^s]ure|ette|ude|[^éln]ie|elle|ade|aison|ise)$"
    ),
    MASCULINE: re.compile(r"(?:ment|[^mp]age|eau|isme|oir|ier|teur|[^r]if|[a-z]{2}[bcdgklpt])$"),
}
_NOUN_ENDING = re.compile(r"(?:[tsx]ion|ité|[ae]nce|[^s]ure|aison|ment|age|isme)s?$")
_IRREGULAR = frozenset(
    "dent part nuit mort forêt hauteur lenteur eau peau cage rage stade grade silence comité "
    "incendie génie squelette plage traité malade".split()
)
_PARTICIPLE = re.compile(r"(\w{2,}(?<!it)é)e?s?")  # not a noun such as `qualité`
_PREPOSITION = re.compile(r" (?=(?:d['’]|(?:de|du|des|à|aux?|en|par|pour|sur|sans) ))")
_OBJECT = re.compile(r" (le |les |la |l['’]|une? |des )?")
_AFTER_A_NOUN = {"le ": " du ", "les ": " des ", "des ": " de ", "un ": " d'un ", "une ": " d'une "}
_LONGEST_PHRASE = 60  # characters before a noun


def noun_of(term: str) -> str:
    """The noun that a term begins with; nothing if it may be a verb."""
    return "" if _FRENCH.morphology.may_be_verb(term) else re.split(r"[ -]", term)[0]


def genders_of(noun: str) -> str:
    """As far as its ending tells."""
    lemma = _FRENCH.lemma(noun.lower())
    is_regular = lemma not in _IRREGULAR
    known = (gender for gender, ending in _GENDER_BY_ENDING.items() if ending.search(lemma))
    return is_regular and next(known, "") or MASCULINE + FEMININE


def is_surely_a_noun(word: str) -> bool:
    """Whether it has an ending that no adjective has."""
    return _NOUN_ENDING.search(word.lower()) is not None


def frames(noun: str, gender: str) -> list[tuple[str, str]]:
    """Phrases that show a gender to a model: English ones with a gap, and their translations."""
    e, is_plural = "e" * (gender == FEMININE), _is_plural(noun)
    if is_plural:
        return [
            ("All the ... are used.", f"Tou{'tes' if e else 's'} les {noun} sont utilisé{e}s."),
            ("Some ... are ready.", f"Certain{e}s {noun} sont prêt{e}s."),
        ]
    return [
        ("A ... is used.", f"Un{e} {noun} est utilisé{e}."),
        ("No ... was found.", f"Aucun{e} {noun} n'a été trouvé{e}."),
        ("It is a good ....", f"C'est un{e} bon{'ne' * bool(e)} {noun}."),
    ]


def stands_as_a_noun(slot: Slot) -> bool:
    """False for what follows a noun or a verb directly, as an adjective does."""
    phrase = _phrase_before(slot)
    before = slot.text[: phrase.start()].split()[-1:]
    is_after_a_word = before and before[0][-1].isalpha() and before[0] not in _FRENCH.function_words
    return bool(phrase["determiner"]) or not is_after_a_word


def rewrites(slot: Slot) -> Iterator[Rewrite]:
    """Those of a noun. There are several if its gender is in doubt, or whose an adjective is."""
    phrase, old_noun = _phrase_before(slot), re.split(r"[ -]", slot.old)[0].lower()
    written = (phrase["determiner"] or "").lower().replace("’", "'")
    forms = next((forms for forms in _DETERMINERS if written in forms), [written] * 6)
    places = [k for k, form in enumerate(forms) if form == written]
    old_genders = "".join({(MASCULINE, FEMININE)[k % 2] for k in places})
    old_genders = old_genders if len(old_genders) == 1 else genders_of(old_noun)
    may_be_plural = max(places) >= _PLURAL_FORMS and old_noun.endswith(("s", "x"))
    was_plural = may_be_plural and (
        min(places) >= _PLURAL_FORMS or _is_plural(old_noun) or bool(slot.is_plural)
    )
    is_listed_plural = _is_plural(noun_of(slot.term))
    is_plural = was_plural or is_listed_plural
    form = _plural(slot.term) if was_plural and not is_listed_plural else slot.term
    if is_verb(old_noun):
        # Before a verb, `le` and `l'` are its object.
        yield from () if phrase["determiner"] else _as_a_heading(slot)
        return
    for gender in slot.genders:
        before = list(_agreeing_before(phrase, forms, form, gender, is_plural))
        afterwards = _agreeing_after(slot, phrase, (old_genders, was_plural), (gender, is_plural))
        for choice in product(*afterwards):
            yield (*before, slot.filled(form), *(edit for edit in choice if edit))


def is_verb(word: str) -> bool:
    """Whether it is an infinitive, or a form that only a verb has."""
    lower = word.lower()
    is_known = _FRENCH.morphology.is_common_word(lower)
    is_finite = lower.endswith(("ez", "ent", "ons")) and _FRENCH.lemma(lower) not in (
        lower,
        lower[:-1],
    )
    return is_known and (is_finite or _FRENCH.morphology.may_be_verb(lower))


def _as_a_heading(slot: Slot) -> Iterator[Rewrite]:
    """`Afficher les données` may become `Affichage des données`. A sentence needs its verb."""
    is_infinitive = slot.old.lower().endswith(("r", "re"))
    found = _OBJECT.match(slot.text, slot.end)
    if not is_infinitive or (slot.start and not slot.old[0].isupper()):
        return
    if not found or not found[1]:
        yield (slot.filled(slot.term),)
        return
    joint = _AFTER_A_NOUN.get(found[1], f" de {found[1]}").replace("'", _apostrophe(slot.text))
    yield slot.filled(slot.term), Edit(*found.span(), joint)


def _plural(term: str) -> str:
    """The noun and its adjectives take it, and a complement does not."""
    head, *rest = _PREPOSITION.split(term, maxsplit=1)

    def plural(word: str) -> str:
        if word.endswith(("s", "x", "z")) or word.isupper() or word in ("non", "et"):
            return word
        irregular = (word + "x", word.removesuffix("l").removesuffix("i") + "ux")
        return next((each for each in irregular if _are_one_word(word, each)), word + "s")

    return " ".join([*map(plural, head.split(" ")), *rest])


def elided(slot: Slot, rewrite: Rewrite) -> Rewrite:
    """The rewrite of a verb or an adjective, with the word before it elided or restored."""
    word = _ELIDING.search(slot.text, max(slot.start - _LONGEST_PHRASE, 0), slot.start)
    if not word or bool(word[2]) == bool(_VOWEL.match(rewrite[0].text)):
        return rewrite
    new = word[1][:-1] + _apostrophe(slot.text) if word[1] else word[2] + "e "
    return Edit(*word.span(), new), *rewrite


def _phrase_before(slot: Slot) -> re.Match[str]:
    return _PHRASE.search(slot.text, max(slot.start - _LONGEST_PHRASE, 0), slot.start)  # type: ignore[return-value]


def _is_plural(noun: str) -> bool:
    lower = noun.lower()
    is_word = _FRENCH.morphology.is_common_word
    has_singular = is_word(lower[:-1]) or (lower.endswith("aux") and is_word(lower[:-2] + "l"))
    is_lemma = _FRENCH.lemma(lower) == lower and lower != "données"
    return lower.endswith(("s", "x")) and has_singular and not is_lemma


def _apostrophe(text: str) -> str:
    return "’" if "’" in text else "'"


def _agreeing_before(
    phrase: re.Match[str], forms: list[str], noun: str, gender: str, is_plural: bool
) -> Iterator[Edit]:
    adjectives = [
        _inflected(word.lower(), gender, is_plural) for word in phrase["adjectives"].split()
    ]
    if adjectives and adjectives[-1] == "nouveau" and _VOWEL.match(noun):
        adjectives[-1] = "nouvel"
    if adjectives:
        new = with_capitals_of(phrase["adjectives"], " ".join(adjectives) + " ")
        yield Edit(*phrase.span("adjectives"), new)
    place = int(gender == FEMININE)
    if phrase["all"]:
        new = _DETERMINERS[-1][place + _PLURAL_FORMS * is_plural]
        yield Edit(*phrase.span("all"), with_capitals_of(phrase["all"], new))
    if phrase["determiner"]:
        is_before_vowel = bool(_VOWEL.match([*adjectives, noun][0]))
        is_invariable = forms[0] == "de "
        place += _PLURAL_FORMS if is_plural and not is_invariable else 2 * is_before_vowel
        new = forms[place].replace("'", _apostrophe(phrase.string))
        start = (
            phrase.start("elided") if phrase["elided"] and is_plural else phrase.start("determiner")
        )
        yield Edit(start, phrase.end("determiner"), with_capitals_of(phrase.string[start:], new))


def _agreeing_after(
    slot: Slot, phrase: re.Match[str], old: tuple[str, bool], new: tuple[str, bool]
) -> Iterator[list[Edit | None]]:
    """For each word that may agree with the noun, its edit; and None too if it may not."""
    is_complement = (phrase["determiner"] or "").lower().startswith(("d", "à", "au"))
    is_sure, position = not is_complement, slot.end
    if (complement := _COMPLEMENT.match(slot.text, position)) and is_sure:
        is_sure, position = False, complement.end()
    while (found := _ADJECTIVE_AFTER.match(slot.text, position)) and _agrees(found["word"], *old):
        edit = Edit(*found.span("word"), _inflected(found["word"], *new))
        yield [edit] if is_sure else [edit, None]
        position = found.end()
    is_subject = not is_complement and _OPENS_A_CLAUSE.search(slot.text, 0, phrase.start())
    found = _PREDICATE.match(slot.text, position) if is_subject else None
    if found and _agrees(found["word"], *old):
        yield [Edit(*found.span("word"), _inflected(found["word"], *new))]


def _agrees(word: str, genders: str, is_plural: bool) -> bool:
    """Whether it is an adjective or a participle that fits such a noun."""
    is_known = _FRENCH.morphology.is_common_word(word) or _PARTICIPLE.fullmatch(word)
    if word in _FRENCH.function_words or not is_known:
        return False
    varies = _inflected(word, MASCULINE, is_plural) != _inflected(word, FEMININE, is_plural)
    fits = any(_inflected(word, gender, is_plural) == word for gender in genders)
    return fits and (varies or word.rstrip("s").endswith(("ique", "ble", "aire", "oire")))


def _inflected(word: str, gender: str, is_plural: bool) -> str:
    """An adjective in that gender and number; or the word itself, if the table has no such form."""
    if participle := _PARTICIPLE.fullmatch(word):
        return participle[1] + "e" * (gender == FEMININE) + "s" * is_plural
    word = "nouveau" if word == "nouvel" else word
    if is_plural != word.endswith(("s", "x")) and not (
        word.endswith("eux") or _is_lemma(word, "s")
    ):
        others = [word[:-1], word[:-2] + "l"] if not is_plural else [word + "s", word + "x"]
        others += [word[:-1] + "ux"] * is_plural
        word = next((other for other in others if _are_one_word(word, other)), word)
    for masculine, feminine in _ENDINGS:
        old, new = (masculine, feminine) if gender == FEMININE else (feminine, masculine)
        other = word.removesuffix(old) + new
        keeps_number = (
            other.endswith(("s", "x")) == is_plural or masculine == "eux" or not masculine
        )
        if word.endswith(old) and keeps_number and _are_one_word(word, other):
            is_other_number = gender == FEMININE and other.endswith("s") != is_plural
            if not is_other_number:
                return other
    return word


def _is_lemma(word: str, ending: str) -> bool:
    return word.endswith(ending) and not _FRENCH.morphology.is_common_word(word[:-1])


def _are_one_word(word: str, other: str) -> bool:
    if not _FRENCH.morphology.is_common_word(other):
        return False
    lemmas = [
        {each, lemma, _FRENCH.lemma(lemma)}
        for each in (word, other)
        for lemma in [_FRENCH.lemma(each)]
    ]
    return not lemmas[0].isdisjoint(lemmas[1])
