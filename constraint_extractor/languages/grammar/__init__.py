"""How each language builds a noun phrase, and the form in which a dictionary would list one."""

from functools import cache

from ..language import Language
from .base import Grammar
from .german import German
from .head_last import Chinese, English, Japanese, Korean
from .romance import French, Italian, Portuguese, Spanish
from .russian import Russian

_GRAMMARS = {
    **{"en": English, "de": German, "ru": Russian},
    **{"fr": French, "es": Spanish, "pt": Portuguese, "it": Italian},
    **{"ja": Japanese, "zh": Chinese, "yue": Chinese, "ko": Korean},
}


@cache
def grammar_of(language: Language) -> Grammar:
    """What is known of the language's noun phrases."""
    return _GRAMMARS.get(language.code, Grammar)(language)
