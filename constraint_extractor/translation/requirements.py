"""From a line's terms and bans, as the judge understands them, to what a search must spell."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

from ..checking.terms import spellings, wording
from ..languages.language import Language
from ..matching.forms import accepted_forms
from ..matching.letters import is_word_character, letter_for_letter
from ..records import Span, Term
from ..search.constraints import Constraints, Requirement
from .repairs import Repair
from .requests import allowed_texts

_SHORTEST_COMPOUND_PART = 4  # letters
_MOST_LISTED_BANS = 100


def constraints_for(
    repair: Repair, offending: Sequence[str], language: Language, strict: bool, all_bans: bool
) -> Constraints:
    """What the search must write, and must not.

    Unless it is `strict`, it may take more for a term than the judge does, such as any word that
    begins with the term. Of a long list of bans it is told only the `offending` words, which the
    model has used, unless `all_bans` are asked for.
    """
    sentence = repair.line.sentence
    terms, chains = sentence.terms, repair.line.chains
    chained = {index for chain in chains for index in chain}
    free = [term for k, term in enumerate(terms) if k not in chained]
    times = Counter(map(wording, free))
    required = [
        _requirement(repair, term, times[wording(term)], language, strict)
        for term in {wording(term): term for term in free}.values()
    ]
    required = [_with_shared_words(each, required, language) for each in required]
    for names, count in Counter(map(spellings, repair.quantities)).items():
        # The draft may rightly have the same number in another place.
        written = sum(_count(repair.draft.text, name, language) for name in names)
        required.append(Requirement(names, count + written, open_end=language.has_particles))
    for chain in chains:
        linked = (_requirement(repair, terms[index], 1, language, strict) for index in chain)
        required += [replace(each, ordered=k > 0) for k, each in enumerate(linked)]

    banned, forms = list(offending), []
    if all_bans or len(sentence.banned) + len(sentence.banned_forms) <= _MOST_LISTED_BANS:
        banned += sentence.banned
        forms = [form for name in sentence.banned_forms for form in accepted_forms(name, language)]
    # A number that the model has made up may also be a part of what it must write.
    needed = " ".join(name for each in required for name in each.spellings[:1])
    banned = [text for text in banned if text and not _count(needed, text, language)]
    return Constraints(tuple(required), tuple(dict.fromkeys(banned)), tuple(filter(None, forms)))


def whole_words(text: str, span: Span, language: Language) -> str:
    """The text of a span, with the rest of the words that it cuts."""
    start, end = span
    while language.has_spaces and start > 0 and is_word_character(text[start - 1]):
        start -= 1
    while language.has_spaces and end < len(text) and is_word_character(text[end]):
        end += 1
    return text[start:end]


def _requirement(
    repair: Repair, term: Term, times: int, language: Language, strict: bool
) -> Requirement:
    names, places = spellings(term), repair.verdict.use.places[wording(term)]
    in_source = sum(wording(other) == wording(term) for other in repair.line.sentence.terms)
    spare = max(in_source, len(places)) - times
    if not term.dictionary_form or strict:
        return Requirement(
            names, times, open_end=language.has_particles and not strict, spare=spare
        )
    forms = [form for name in names for form in accepted_forms(name, language)]
    forms += [form for each in repair.replacements if each.term == term for form in each.plurals]
    forms += [whole_words(repair.draft.text, place.span, language) for place in places]
    allowed = allowed_texts(repair.line.sentence, list(dict.fromkeys((*names, *forms))), language)
    compounds = language.has_compounds and min(map(len, names)) >= _SHORTEST_COMPOUND_PART
    return Requirement(
        tuple(allowed),
        times,
        any_case=True,
        open_start=compounds,
        open_end=compounds or language.has_particles,
        spare=spare,
    )


def _with_shared_words(
    term: Requirement, required: Sequence[Requirement], language: Language
) -> Requirement:
    """The search counts `Wort` inside `Kennwort`, so it is asked for that many more."""

    def inside(name: str) -> int:
        if term.open_start:
            return max(name.lower().count(text.lower()) for text in term.spellings)
        if term.any_case:
            return max(_count(name.lower(), text.lower(), language) for text in term.spellings)
        return max(_count(name, text, language) for text in term.spellings)

    shared = sum(
        other.times * inside(other.spellings[0])
        for other in required
        if len(other.spellings[0]) > len(term.spellings[0])
    )
    return replace(term, times=term.times + shared)


def _count(text: str, phrase: str, language: Language) -> int:
    return sum(1 for _ in letter_for_letter(text, phrase, language.has_spaces))
