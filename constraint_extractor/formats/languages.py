"""Which two of a file's languages to read."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from ..errors import InputError
from ..languages.scripts import guess
from .tags import best_match, distinct, fit, same, short_tag

UNNAMED = ("src", "tgt")  # the tags of languages that nothing names
DEFAULT_PAIR = ("ja", "en")  # the only languages that are taken from the text alone
JAPANESE, ENGLISH = DEFAULT_PAIR
SAMPLED = 200  # lines that show a text's language
ASK_FOR_LANGUAGES = "name the two with --src-lang and --tgt-lang"
# Tags that are also everyday words or headings, so that a row of them may be text.
_ALSO_WORDS = frozenset(
    "am an as be co id ie ii io is it la li me mi my na ne no or os pi se si so te to".split()
)
_NUMBERING = ("id", "no")

Declared = tuple[str | None, str | None]  # the languages that a file names for its two sides


class LanguageError(InputError):
    """A file does not have the languages that are wanted."""

    @classmethod
    def among(cls, available: Iterable[str], lacking: str = "") -> LanguageError:
        """For a file with these languages."""
        found = ", ".join(dict.fromkeys(available)) or "none"
        cause = f"its languages are {found}" + (f", not {lacking}" if lacking else "")
        return cls(f"{cause}; {ASK_FOR_LANGUAGES}")


def fits(declared: Declared, languages: Declared) -> bool:
    """Whether the two pairs agree on each side that both name."""
    return all(not own or not tag or same(own, tag) for own, tag in zip(declared, languages))


@dataclass(frozen=True)
class Wanted:
    """The languages that the user named, if any.

    `sample` holds some lines of their source text, which can show a glossary's direction.
    `columns` are those of a table's two sides, if they named them.
    """

    src: str | None = None
    tgt: str | None = None
    sample: tuple[str, ...] = ()
    columns: tuple[str, ...] = ()

    @classmethod
    def of(cls, src: str | None, tgt: str | None) -> Wanted:
        """The languages of a corpus, a glossary or a model, as far as they have names."""
        src, tgt = (tag if tag and tag not in UNNAMED else None for tag in (src, tgt))
        return cls(src, tgt)

    @property
    def named(self) -> list[str]:
        """The tags that were given."""
        return [tag for tag in (self.src, self.tgt) if tag]

    def is_surely_language(self, tag: str) -> bool:
        """False for a tag that is also a word, such as `it`, unless the user named it."""
        return tag.lower() not in _ALSO_WORDS or best_match(tag, self.named) is not None

    def may_be_numbering(self, heading: str) -> bool:
        """Whether it is `id` or `no`, and the user has not named Indonesian or Norwegian."""
        return heading.lower() in _NUMBERING and not self.is_surely_language(heading)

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
            rest = distinct(tag for tag in rest if not best_match(tag, self.named))
        missing = 2 - len(taken)
        if self.tgt and source and missing and (own := best_match(source, rest)):
            rest = [own]
        if None in taken or len(set(taken)) < len(taken) or (missing and len(rest) != missing):
            lacking = (tag for tag, match in zip(self.named, taken) if match is None)
            raise LanguageError.among(available, next(lacking, ""))
        if missing == 2:
            text = guess(self.sample)  # of these three orders, the last counts most
            rest.sort(key=lambda tag: not ordered and not same(tag, JAPANESE))
            rest.sort(key=lambda tag: not (source and same(tag, source)))
            rest.sort(key=lambda tag: not fit(tag, text))
        tags = map(short_tag, rest)
        return self.src or next(tags), self.tgt or next(tags)
