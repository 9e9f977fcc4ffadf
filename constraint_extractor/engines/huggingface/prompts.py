"""The text that a model reads for a line: a template, filled with the source and its terms."""

import re
from collections.abc import Sequence

from babel import Locale

from ...errors import InputError
from ...languages.language import Language
from ...records import Term
from ..language_codes import LanguagesNeededError

PLAIN = "{source}"
FOR_T5 = "translate {src_lang} to {tgt_lang}: {source}"
FOR_CHAT = (
    "Translate this {src_lang} text into {tgt_lang}. Reply with the translation only.\n"
    "Use these terms: {terms}\n"
    "\n"
    "{source}"
)
FOR_COMPLETION = (
    "A text and its translation.\nTerms: {terms}\n{src_lang}: {source}\n{tgt_lang}:"  # no chat
)
_FIELD = re.compile(r"\{(source|terms|src_lang|tgt_lang)\}")


class Prompt:
    """A template. A line of it that has `{terms}` and no source is left out if there are none."""

    def __init__(self, template: str, src_lang: str, tgt_lang: str) -> None:
        used = set(_FIELD.findall(template))
        if "source" not in used:
            raise InputError(
                "--prompt must hold {source}; it may also hold {terms}, {src_lang} and {tgt_lang}"
            )
        tags = {"src_lang": src_lang, "tgt_lang": tgt_lang}
        if missing := [
            f"--{key.replace('_', '-')}" for key in tags if key in used and not tags[key]
        ]:
            raise LanguagesNeededError(
                f"the model must be told the languages; give {' and '.join(missing)}"
            )
        self.lists_terms = "terms" in used
        self._names = {key: english_name(tag) for key, tag in tags.items()}
        self._with_terms = template
        lines = template.split("\n")
        self._without_terms = "\n".join(
            line for line in lines if "{terms}" not in line or "{source}" in line
        )

    def fill(self, source: str, terms: Sequence[Term]) -> str:
        """Terms are listed as `storage = Speicher; teilen`, with their sources where known."""
        listed = (f"{term.src} = {term.tgt}" if term.src else str(term.tgt) for term in terms)
        values = {**self._names, "source": source, "terms": "; ".join(dict.fromkeys(listed))}
        template = self._with_terms if terms else self._without_terms
        return _FIELD.sub(lambda field: values[field[1]], template)


def english_name(tag: str) -> str:
    """`German` for `de-CH`, and `Traditional Chinese` for `zh-TW`."""
    language, names = Language.of(tag), Locale("en").languages
    with_script = f"{language.code}_{language.script}" if language.names_script else ""
    return names.get(with_script) or names.get(language.code) or tag
