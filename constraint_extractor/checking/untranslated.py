"""Whether a translation, or a part of it, is still in the source's language."""

from functools import cache

import regex

from ..languages.language import Language
from ..records import Span

_WORD = regex.compile(r"\w+")
# A word that is a part of a command, a file's name or a formula says nothing of a language.
_PLAIN_WORD = regex.compile(r"(?<![^\s(\"'“„«])\p{L}[\p{L}\p{M}'’]*(?=[.,;:!?…)\"'”»]*(?:\s|$))")
_COMMON = 3.0  # on the Zipf scale: a rarer word may be a name
_COMMONER = 0.7  # on that scale, in the source's language than in the target's
_WORDS_OF_A_SENTENCE = 3
_CONTENT_WORDS = 2  # in lower case; a title has fewer
# Of so many words in a row, all but one must be the source's for them to count as untranslated,
_COPIED_WORDS = 7
_IN_LOWER_CASE = 5  # and so many of them in lower case, with a function word among them.
_LETTERS_OF_A_CLAUSE = 10  # in a language without spaces; a name is shorter


def needs_translation(text: str, languages: tuple[Language, Language]) -> bool | None:
    """True if it surely does; False for names and code; None if a person must judge."""
    source, target = languages
    if source.joining_letters and source.script != target.script and source.is_named:
        own = _letters_of(source).findall(text)
        is_shared = _letters_of(target).fullmatch("".join(own)) if target.joining_letters else False
        if own and len("".join(own)) >= _LETTERS_OF_A_CLAUSE:
            return True
        return None if own and not is_shared else False
    words = _PLAIN_WORD.findall(text)
    if not source.frequency(next(iter(source.listed_words), "")):  # its words are not listed
        return None if sum(map(str.islower, words)) >= _WORDS_OF_A_SENTENCE else False
    foreign = [word for word in words if _is_foreign(word, languages)]
    in_lower_case = [word for word in foreign if word.islower()]
    has_grammar = not source.function_words.isdisjoint(map(str.lower, foreign))
    content = [word for word in in_lower_case if word not in source.function_words]
    if has_grammar and len(content) >= _CONTENT_WORDS and len(foreign) > _WORDS_OF_A_SENTENCE:
        return True
    is_prose = 2 * len(foreign) > len(text.split())
    return None if has_grammar or is_prose or len(content) >= _CONTENT_WORDS else False


def copied_part(src: str, tgt: str, languages: tuple[Language, Language]) -> Span | None:
    """Where the translation has a clause of its source. Names and titles are rightly copied."""
    if not all(language.is_named for language in languages):
        return None
    if not languages[0].has_spaces:
        return _copied_letters(src, tgt, languages) if languages[1].has_spaces else None
    foreign = languages[0].function_words - languages[1].function_words
    if foreign.isdisjoint(_WORD.findall(tgt)):
        return None
    known, words = set(_WORD.findall(src)), list(_WORD.finditer(tgt))
    span = None
    for first in range(len(words) - _COPIED_WORDS + 1):
        copied = [word for word in words[first : first + _COPIED_WORDS] if word[0] in known]
        texts = [word[0] for word in copied if len(word[0]) > 1]
        is_clause = sum(map(str.islower, texts)) >= _IN_LOWER_CASE and foreign.intersection(texts)
        if is_clause and len(copied) >= _COPIED_WORDS - 1:
            span = span[0] if span else copied[0].start(), copied[-1].end()
        elif span and words[first].start() > span[1]:
            break
    return span


def _copied_letters(src: str, tgt: str, languages: tuple[Language, Language]) -> Span | None:
    for run in _letters_of(languages[0]).finditer(tgt):
        has_grammar = any(letter in languages[0].function_words for letter in run[0])
        if len(run[0]) >= _LETTERS_OF_A_CLAUSE and has_grammar and run[0] in src:
            return run.span()
    return None


def _is_foreign(word: str, languages: tuple[Language, Language]) -> bool:
    own, other = (language.frequency(word) for language in languages)
    return len(word) > 1 and not word.isupper() and own >= max(_COMMON, other + _COMMONER)


@cache
def _letters_of(language: Language) -> regex.Pattern[str]:
    return regex.compile(f"[{language.joining_letters}]+")
