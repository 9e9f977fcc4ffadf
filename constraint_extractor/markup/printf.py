"""The grammar of printf's directives, such as `%s`, `%2$d` and `%(name).2f`."""

import re

_ARGUMENT = r"[0-9]{1,2}\$|\([\w. ]{1,60}\)"  # by its number, or by its name
_SIZE = r"(?:[0-9]{1,3}|\*)?(?:\.(?:[0-9]{1,3}|\*))?(?:hh?|ll?|z)?"


def _directive(flags: str, conversion: str) -> str:
    return f"%(?:{_ARGUMENT})?[{flags}]{{0,3}}{_SIZE}(?:{conversion})"


# In a text of unknown format only the usual directives count, so that "5 % more" has none,
# and nor has "%-encoding".
IN_TEXT = "(?!%-[a-z]{3})" + _directive("-+#0", "[sdiufegxXcpr@]")
IN_TEXT += "|" + _directive("I'", "[diuf](?![A-Za-z])")  # in the locale's own digits, or grouped
# In a format string, printf takes whatever follows a `%` for a directive.
IN_FORMAT_STRING = re.compile(_directive("-+ #0'I", r"[Ljt]?(?:<\w+>|.|$)"))

_NUMBER = re.compile(_directive("-+#0'I", "[diuf]") + "|%L?n")
_DIRECTIVE = re.compile(IN_TEXT)
_DATE_FORMAT = re.compile(r"%[-_0O]?[aAbBHIlmMSyY](?![A-Za-z0-9])")
_SAME_CONVERSIONS = str.maketrans("ieEgGFxXo", "dfffffuuu")
_NAMES_ITS_ARGUMENT = re.compile(f"%(?:%|{_ARGUMENT})")
_POSITION = re.compile(r"(?<=%)([0-9]+)\$")
_NAME = re.compile(r"(?<=%)\([\w. ]+\)")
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


def is_directive(text: str) -> bool:
    """Whether the text is one of the usual directives."""
    return _DIRECTIVE.fullmatch(text) is not None


def is_date_format(text: str) -> bool:
    """Whether it is for `strftime`, whose directives a translator chooses freely."""
    return _DATE_FORMAT.search(text) is not None


def conversion(directive: str) -> str:
    """The kind of argument that it takes: `d` for `%2$d`, `%i`, `%03d` and `%Id` alike."""
    return directive[-1].translate(_SAME_CONVERSIONS)


def without_positions(text: str) -> str:
    """The text with `%s` for `%2$s`."""
    return _POSITION.sub("", text)


def identity(directive: str) -> str:
    """The same for the directives that take the same name and kind of argument."""
    name = _NAME.search(directive)
    return f"%{name[0] if name else ''}{conversion(directive)}"


def by_argument(directives: list[str]) -> dict[int, str]:
    """The directive that takes each argument, from 1. Those that go by name are left out."""
    unnamed = [directive for directive in directives if not _NAME.search(directive)]
    positions = (_POSITION.search(directive) for directive in unnamed)
    return {
        int(position[1]) if position else k: directive
        for k, (directive, position) in enumerate(zip(unnamed, positions), 1)
    }
