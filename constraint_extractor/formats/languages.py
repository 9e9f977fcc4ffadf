"""Which of a file's languages to read, from what the file says, the user's flags and the text."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cache
from typing import TypeVar

import langcodes

from ..errors import InputError
from ..languages.language import Language
from ..languages.scripts import OTHER, guess
from .units import Declared

UNNAMED = ("src", "tgt")  # the tags of languages that nothing names
DEFAULT_PAIR = ("ja", "en")  # the only languages that are taken from the text alone
_JAPANESE, _ENGLISH = DEFAULT_PAIR
SAMPLED = 200  # lines that show a text's language
ASK_FOR_LANGUAGES = "name the two with --src-lang and --tgt-lang"
# Tags that are also everyday words or headings, so that a row of them may be text.
_ALSO_WORDS = frozenset(
    "am an as be co id ie ii io is it la li me mi my na ne no or os pi se si so te to".split()
)
_RECOGNISED_SCRIPTS = ("Jpan", "Hans", "Hant", "Kore", "Thai")  # `guess` never calls them OTHER
_NO_USUAL_REGION = {"pt"}  # Brazil's to Unicode, and Portugal's to gettext
_REGION_IN_WORDS = re.compile(r"([A-Z][a-z]{3,})_([A-Z][A-Za-z_]{2,})")  # memoQ's Chinese_Taiwan
T = TypeVar("T")
Guesses = Sequence[str | None]  # for each side, what `guess` makes of its text


class LanguageError(InputError):
    """A file does not have the languages that are wanted."""


@dataclass(frozen=True)
class Wanted:
    """The languages that the user named, if any.

    `sample` holds some lines of their source text, which can show a glossary's direction.
    """

    src: str | None = None
    tgt: str | None = None
    sample: tuple[str, ...] = ()

    @classmethod
    def of(cls, src: str | None, tgt: str | None) -> "Wanted":
        """The languages of a corpus, a glossary or a model, as far as they have names."""
        src, tgt = (tag if tag and tag not in UNNAMED else None for tag in (src, tgt))
        return cls(src, tgt)

    @property
    def named(self) -> list[str]:
        """The tags that were given."""
        return [tag for tag in (self.src, self.tgt) if tag]

    def is_code(self, text: str) -> bool:  # to be removed
        return Language.named(text) is not None

    def is_surely_language(self, tag: str) -> bool:
        """False for a heading such as `id` or `no`, unless the user named that language."""
        return tag.lower() not in _ALSO_WORDS or best_match(tag, self.named) is not None

    def are_languages(self, tags: Sequence[str]) -> bool:
        """Whether a row of these is a header: `en, id` is, but `no, no` and `it, is` are text."""
        return len(set(map(short_tag, tags))) > 1 and any(map(self.is_surely_language, tags))

    def choose(
        self, available: Sequence[str], source: str | None = None, ordered: bool = True
    ) -> tuple[str, str]:
        """The source and the target among a file's languages.

        `source` is the one that the file calls its source. Failing that and the flags, the first
        is the source if they are `ordered`.
        """
        if set(self.named) & set(UNNAMED):
            return Wanted.of(self.src, self.tgt).choose(available, source, ordered)
        taken = [best_match(tag, available) for tag in self.named]
        rest = [tag for tag in available if tag not in taken]
        if len(available) > 2:
            rest = _distinct(tag for tag in rest if not best_match(tag, self.named))
        missing = 2 - len(taken)
        if missing and len(rest) > missing:
            rest = self._likeliest(rest, source)
        if None in taken or len(set(taken)) < len(taken) or (missing and len(rest) != missing):
            found = ", ".join(dict.fromkeys(available)) or "none"
            lacking = [tag for tag, match in zip(self.named, taken) if match is None]
            cause = f"its languages are {found}" + (f", not {lacking[0]}" if lacking else "")
            raise LanguageError(f"{cause}; {ASK_FOR_LANGUAGES}")
        if missing == 2:
            text = guess(self.sample)
            rest.sort(key=lambda tag: not ordered and not same(tag, _JAPANESE))
            rest.sort(key=lambda tag: not (source and same(tag, source)))
            rest.sort(key=lambda tag: not _fit(tag, text))
        tags = map(short_tag, rest)
        return self.src or next(tags), self.tgt or next(tags)

    def _likeliest(self, rest: list[str], source: str | None) -> list[str]:
        """Of too many languages, the file's own source, or else Japanese and English."""
        if self.tgt and source and (own := best_match(source, rest)):
            return [own]
        if all(best_match(tag, DEFAULT_PAIR) for tag in self.named):
            return [tag for tag in rest if best_match(tag, DEFAULT_PAIR)]
        return rest

    def name_sides(
        self, declared: Declared, guesses: Guesses, by_role: bool = False
    ) -> tuple[str, str]:
        """The languages of a file's two sides, in its own order, where it may not name both.

        `by_role` says that they are a source and a target, as `msgid` and `msgstr` are.
        """
        first, second = declared
        if by_role and not first and guesses[0] in (OTHER, None):
            guesses = [_ENGLISH, guesses[1]]  # gettext's sources are English by custom
        if by_role and not (first or second or self.named) and guesses[0] in DEFAULT_PAIR:
            first = guesses[0]
        if first and second:
            return first, second
        if first:
            return first, _other_side(first, self.tgt, self.src, guesses[1]) or UNNAMED[1]
        if second:
            return _other_side(second, self.src, self.tgt, guesses[0]) or UNNAMED[0], second
        if not self.named:
            for pair in (DEFAULT_PAIR, (_ENGLISH, _JAPANESE)):
                if all(text in (tag, None) for tag, text in zip(pair, guesses)):
                    return pair
            return UNNAMED
        flags = (self.tgt, self.src) if self.are_swapped(guesses) else (self.src, self.tgt)
        return Wanted().name_sides(flags, guesses)

    def are_swapped(self, guesses: Guesses) -> bool:
        """Whether two sides of text are plainly the target and the source, in that order."""
        as_given = [_fit(self.src, guesses[0]), _fit(self.tgt, guesses[1])]
        turned = [_fit(self.tgt, guesses[0]), _fit(self.src, guesses[1])]
        both_gain = all(new > old for new, old in zip(turned, as_given))
        return both_gain or (not all(as_given) and all(turned) and None not in guesses)


def _other_side(known: str, flag: str | None, other_flag: str | None, text: str | None) -> str:
    """The language of the side that a file does not name, if anything tells it."""
    if flag and best_match(known, [flag]) is None:
        return flag
    is_turned = flag or (other_flag and not same(other_flag, known))
    if flag and other_flag and (text is None or _fit(other_flag, text) > _fit(known, text)):
        return other_flag  # the file is read from its target to its source
    if text in DEFAULT_PAIR and (is_turned or not same(known, text)):
        return text
    return ""


def _fit(tag: str | None, text: str | None) -> int:
    """2 if text that `guess` names so is in this language, 1 if it may be, and 0 if it is not."""
    if not tag or not text or not Language.of(tag).is_named:
        return 1
    language, guessed = Language.of(tag), Language.of(text)
    if text == OTHER:
        return int(language.script not in _RECOGNISED_SCRIPTS)
    if language.code == guessed.code:
        return 2
    both_unspaced = not language.has_spaces and not guessed.has_spaces
    return int(both_unspaced or language.script == guessed.script)


def guess_sides(pairs: Iterable[Sequence[str]]) -> list[str | None]:
    """What `guess` makes of each side of some pairs, apart from those that are copies."""
    translated = [pair for pair in pairs if pair[0] != pair[1]]
    return [guess(pair[side] for pair in translated) for side in (0, 1)]


def same(first: str, second: str) -> bool:
    """Whether two tags name one language."""
    return Language.of(first).same_as(Language.of(second))


def _distinct(tags: Iterable[str]) -> list[str]:
    kept: list[str] = []
    for tag in tags:
        if not best_match(tag, kept):
            kept.append(tag)
    return kept


def best_match(tag: str, available: Iterable[str]) -> str | None:
    """Of the tags that name its language, the nearest in region and script."""
    language = Language.of(tag)

    def distance(other: str) -> tuple[bool, bool, bool]:
        script_differs = Language.of(other).script != language.script
        return other != tag, short_tag(other) != short_tag(tag), script_differs

    return min((other for other in available if same(tag, other)), key=distance, default=None)


def other_regions(tags: dict[T, str], wanted: str) -> set[T]:
    """Those for another region than `wanted`'s, such as `pt_PT` for `pt-BR`, if any is for it."""
    alike = {key for key, tag in tags.items() if same(tag, wanted)}
    own = {key for key in alike if short_tag(tags[key]) == short_tag(wanted)}
    return alike - own if own else set()


@cache
def short_tag(tag: str) -> str:
    """A tag without what goes without saying: `ja` for `ja-JP` or `Japanese`; but `en-GB`."""
    language = Language.of(tag)
    if not language.is_named:
        return tag
    usual = langcodes.Language.get(language.code).maximize()
    found = re.search(r"[-_(]([A-Za-z]{2}|\d{3})\b", tag)
    region = found[1].upper() if found and found[1].upper() != "XX" else None
    if region and (region != usual.territory or language.code in _NO_USUAL_REGION):
        with_region = f"{language.code}-{region}"
        if Language.of(with_region).script == language.script:
            return with_region
    return (
        language.code if language.script == usual.script else f"{language.code}-{language.script}"
    )


def heading_language(heading: str) -> str | None:
    """The language that a column's heading names, as a tag, if it names one."""
    if found := _REGION_IN_WORDS.fullmatch(heading):
        heading = f"{found[1]} ({found[2].replace('_', ' ')})"
    return heading if Language.named(heading) else None


def primary(code: str) -> str:  # to be removed
    return Language.of(code).code


def has_spaces(code: str) -> bool:  # to be removed
    return Language.of(code).has_spaces


def looks_japanese(lines: Iterable[str]) -> bool | None:  # to be removed
    return (text := guess(lines)) and text in ("ja", "zh")
