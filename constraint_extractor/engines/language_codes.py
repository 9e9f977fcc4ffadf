"""Finding a user's language among a model's own codes, such as `ja_XX` or `jpn_Jpan`."""

from collections.abc import Iterable, Sequence

from ..errors import InputError
from ..languages.language import Language
from ..languages.scripts import guess

_CODES_SHOWN = 12


class LanguagesNeededError(InputError):
    """The model must be told its languages, and was not."""


def find_code(tag: str, codes: Iterable[str]) -> str | None:
    """The code for the same language. The tag's own spelling wins, then its usual script."""
    wanted, spelling = Language.of(tag), tag.lower().replace("-", "_")

    def misfit(code: str) -> tuple[bool, bool, int]:
        return code.lower() != spelling, Language.of(code).script != wanted.script, len(code)

    fitting = [code for code in codes if code == tag or wanted.same_as(Language.of(code))]
    return min(fitting, key=misfit, default=None)


def require_code(tag: str, codes: Sequence[str], flag: str) -> str:
    """The same, for the value of `flag`, which may be left out if the model has one language."""
    if not tag and len(codes) == 1:
        return codes[0]
    if tag and (code := find_code(tag, codes)):
        return code
    listed = ", ".join(codes[:_CODES_SHOWN])
    if len(codes) > _CODES_SHOWN:
        listed += f" and {len(codes) - _CODES_SHOWN} more"
    if not tag:
        raise LanguagesNeededError(
            f"the model has several languages ({listed}); choose with {flag}"
        )
    raise InputError(f"{flag} {tag}: the model has no such language there, only {listed}")


def has_spaces(tag: str, tokens: Iterable[str]) -> bool:
    """Whether a model writes spaces between words: by its language, or else by its tokens."""
    language = Language.of(tag)
    if not language.is_named:
        language = Language.of(guess(tokens) or "")
    return language.has_spaces
