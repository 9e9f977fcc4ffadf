"""Finding a user's language among a model's own codes, such as `ja_XX` or `jpn_Jpan`."""

import re
from collections.abc import Iterable, Sequence

from ..errors import InputError
from ..languages.language import Language
from ..languages.scripts import guess

LANGUAGE_TOKEN = re.compile(r"__([a-z]{2,3}(?:_\w+)?)__|([a-z]{2}_[A-Z]{2}|[a-z]{3}_[A-Z][a-z]{3})")
_CODES_SHOWN = 12
# The codes that models use in place of the standard ones, by language or by language and region.
_OWN_CODES = {"pt BR": "pob", "ps": "pbt", "qu": "quy", "sr": "srp", "hr": "hrv", "bs": "bos"}


class LanguagesNeededError(InputError):
    """The model must be told its languages, and was not."""


def find_code(tag: str, codes: Iterable[str]) -> str | None:
    """The code for the same language. The tag's own spelling wins, then its usual script."""
    wanted, spelling = Language.of(tag), tag.lower().replace("-", "_")

    own = _OWN_CODES.get(f"{wanted.code} {wanted.region}") or _OWN_CODES.get(wanted.code)

    def is_own(code: str) -> bool:
        name, _, script = code.partition("_")
        return name == own and script in ("", wanted.script)

    def fits(code: str) -> bool:
        # A model's plain `zh` is written in the usual script, and so is no `zh-TW`.
        other = Language.of(code)
        return wanted.same_as(other) and (not wanted.names_script or wanted.script == other.script)

    def misfit(code: str) -> tuple[bool, ...]:
        other = Language.of(code)
        names_it = other.names_script and other.script == wanted.script
        return (
            code.lower() != spelling,
            not is_own(code),
            other.script != wanted.script,
            not names_it,
        )

    fitting = [code for code in codes if code == tag or is_own(code) or fits(code)]
    return min(sorted(fitting, key=len), key=misfit, default=None)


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
