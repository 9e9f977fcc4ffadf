"""The grammar of printf's directives, such as `%s`, `%2$d` and `%(name).2f`."""

import re

_ARGUMENT = r"[0-9]{1,2}\$|\([\w. ]{1,60}\)"  # by its number, or by its name
_SIZE = r"(?:[0-9]{1,3}|\*)?(?:\.(?:[0-9]{1,3}|\*))?(?:hh?|ll?|z)?"


def _directive(flags: str, conversion: str) -> str:
    return f"%(?:{_ARGUMENT})?[{flags}]{{0,3}}{_SIZE}(?:{conversion})"


# In a text of unknown format only the usual directives count, so that "5 % more" has none.
IN_TEXT = _directive("-+#0", "[sdiufegxXcpr@]")
# In a format string, printf takes whatever follows a `%` for a directive.
IN_FORMAT_STRING = re.compile(_directive("-+ #0'", r"[Ljt]?(?:<\w+>|.|$)"))

_NUMBER = re.compile(_directive("-+#0", "[diuf]"))
_NAMES_ITS_ARGUMENT = re.compile(f"%(?:%|{_ARGUMENT})")
_POSITION = re.compile(r"(?<=%)[0-9]+\$")
_IN_TEXT_OR_BRACES = re.compile(IN_TEXT + r"|\{(?:[!:][^{}]*)?\}")


def writes_a_number(text: str) -> bool:
    """Whether the text is one directive, for a number."""
    return _NUMBER.fullmatch(text) is not None


def names_its_argument(directive: str) -> bool:
    """Whether it may stand anywhere in a message, as `%2$s`, `%(name)s` and `%%` may."""
    return _NAMES_ITS_ARGUMENT.match(directive) is not None


def is_filled_in_order(text: str) -> bool:
    """Whether the text holds a `%s` or a `{}`, which a program fills with its next argument."""
    return not all(map(names_its_argument, _IN_TEXT_OR_BRACES.findall(text)))


def without_positions(text: str) -> str:
    """The text with `%s` for `%2$s`."""
    return _POSITION.sub("", text)
