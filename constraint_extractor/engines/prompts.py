"""The text that a model reads for a line: a template, filled with the source and its terms."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from babel import Locale

from ..errors import InputError
from ..languages.language import Language
from ..records import Term
from .language_codes import LanguagesNeededError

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
_FIELD = re.compile(r"\{(source|terms|src_lang|tgt_lang|tgt_code)\}")


class Style(NamedTuple):
    """How a model is asked."""

    template: str
    system: str = ""
    in_chat: bool = True  # otherwise it reads the text as it is, even if it has a chat template
    term: str = "{} = {}"
    between_terms: str = "; "
    around_terms: str = "{}"


# The prompts that makers train their translation models with, by a pattern for the model's name.
PUBLISHED = {
    "hy-mt|hunyuan-mt": Style(
        "{terms}\nTranslate the following text into {tgt_lang}. Note that you must ONLY output "
        "the translated result without any additional explanation:\n\n{source}",
        term="{} translates to {}",
        between_terms="\n",
        around_terms="Reference the following translations:\n{}\n",
    ),
    "lfm2.*enjp-mt": Style(PLAIN, system="Translate to {tgt_lang}."),
    "plamo-2-translate": Style(
        "<|plamo:op|>dataset\ntranslation\n<|plamo:op|>input lang={src_lang}\n{source}\n"
        "<|plamo:op|>output lang={tgt_lang}\n",
        in_chat=False,
    ),
    "seed-x": Style(
        "Translate the following {src_lang} sentence into {tgt_lang}:\n{source} <{tgt_code}>",
        in_chat=False,
    ),
}


def style_for(name: str, usual: str, template: str | None, system: str | None) -> Style:
    """The user's own, or else the makers' of the model with this name, or else the `usual` one."""
    known = (style for pattern, style in PUBLISHED.items() if re.search(pattern, name, re.I))
    style = next(known, Style(usual))
    style = style._replace(template=template) if template else style
    return style if system is None else style._replace(system=system)


class Prompt:
    """A template. A line of it that has `{terms}` and no source is left out if there are none."""

    def __init__(self, style: Style | str, src_lang: str, tgt_lang: str) -> None:
        self.style = style = Style(style) if isinstance(style, str) else style
        if "source" not in _FIELD.findall(style.template):
            raise InputError(
                "--prompt must hold {source}; it may also hold {terms}, {src_lang} and {tgt_lang}"
            )
        used = {
            name.replace("code", "lang") for name in _FIELD.findall(style.template + style.system)
        }
        tags = {"src_lang": src_lang, "tgt_lang": tgt_lang}
        if missing := [
            f"--{key.replace('_', '-')}" for key in tags if key in used and not tags[key]
        ]:
            raise LanguagesNeededError(
                f"the model must be told the languages; give {' and '.join(missing)}"
            )
        self.lists_terms = "terms" in used
        self._names = {key: english_name(tag) for key, tag in tags.items()}
        self._names["tgt_code"] = Language.of(tgt_lang).code
        lines = style.template.split("\n")
        self._without_terms = "\n".join(
            line for line in lines if "{terms}" not in line or "{source}" in line
        )
        self.system = _FIELD.sub(lambda field: self._names.get(field[1], field[0]), style.system)

    def fill(self, source: str, terms: Sequence[Term]) -> str:
        """Terms are listed as `storage = Speicher; teilen`, with their sources where known."""
        style = self.style
        listed = (style.term.format(t.src, t.tgt) if t.src else str(t.tgt) for t in terms)
        shown = style.around_terms.format(style.between_terms.join(dict.fromkeys(listed)))
        values = {**self._names, "source": source, "terms": shown if terms else ""}
        template = style.template if terms else self._without_terms
        return _FIELD.sub(lambda field: values[field[1]], template)

    def messages(self, content: object) -> list[dict[str, object]]:
        """A chat that opens with the system's message, if there is one."""
        chat = [{"role": "user", "content": content}]
        return [{"role": "system", "content": self.system}, *chat] if self.system else chat


def english_name(tag: str) -> str:
    """`German` for `de`, `Brazilian Portuguese` for `pt-BR`, `Serbian (Latin)` for `sr-Latn`."""
    language, english = Language.of(tag), Locale("en")
    names = english.languages
    with_script = f"{language.code}_{language.script}" if language.names_script else ""
    if name := names.get(with_script) or names.get(f"{language.code}_{language.region}"):
        return name
    name = names.get(language.code) or tag
    is_unusual = language.script != Language.of(language.code).script
    remarks = [english.scripts.get(language.script) if is_unusual else None]
    # A region that the language is usually of, as in `ja-JP`, says nothing.
    is_implied = language.region in ("", Language.of(language.code).usual_region)
    remarks += [None if is_implied else english.territories.get(language.region)]
    return f"{name} ({', '.join(filter(None, remarks))})" if any(remarks) else name
