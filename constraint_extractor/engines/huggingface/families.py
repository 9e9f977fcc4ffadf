"""How each family of models is told its languages."""

import re
from dataclasses import dataclass
from typing import Any

from ...errors import InputError
from ...languages.language import Language
from .. import prompts
from ..language_codes import LANGUAGE_TOKEN, LanguagesNeededError, find_code, require_code
from ..options import Options
from ..prompts import Prompt

_T5_TYPES = ("t5", "mt5", "umt5", "longt5")
_T5_TASK = re.compile(r"translation_(\w+)_to_(\w+)")
_MADLAD_TOKEN = re.compile(r"<2([a-z]{2,3}(?:_\w+)?)>")


@dataclass(frozen=True)
class Direction:
    """A pair of languages as one model needs it."""

    src_lang: str
    tgt_lang: str
    prompt: Prompt
    opening: tuple[int, ...] = ()  # what an encoder-decoder's decoder reads first


def direction(
    name: str, config: Any, generation: Any, tokenizer: Any, options: Options
) -> Direction:
    """The user's languages and prompt may be empty. This also sets the tokeniser's language."""
    src, tgt, prompt = options.src_lang, options.tgt_lang, options.prompt
    if not config.is_encoder_decoder:
        usual = prompts.FOR_CHAT if tokenizer.chat_template else prompts.FOR_COMPLETION
        if takes_language_codes(tokenizer):
            if not (src and tgt):
                raise LanguagesNeededError("the model must be told the languages; give -s and -t")
            usual = prompts.PLAIN
        style = prompts.style_for(name, usual, prompt, options.system)
        return Direction(src, tgt, Prompt(style, src, tgt))
    start = generation.decoder_start_token_id
    opening = [generation.bos_token_id if start is None else start, generation.forced_bos_token_id]
    template = prompt or prompts.PLAIN
    if hasattr(type(tokenizer), "src_lang"):
        src, tgt, opening = _with_language_tokens(tokenizer, src, tgt, *opening)
    elif hasattr(tokenizer, "spm_target"):
        src, tgt, template = _marian(tokenizer, src, tgt, template)
    elif config.model_type in _T5_TYPES and not prompt:
        template = _t5_template(config, tokenizer, src, tgt)
    known = tuple(token for token in opening if token is not None)
    return Direction(src, tgt, Prompt(template, src, tgt), known)


def takes_language_codes(tokenizer: Any) -> bool:
    """Whether its chat template writes the prompt from two codes, as TranslateGemma's does."""
    return "source_lang_code" in str(tokenizer.chat_template)


def _with_language_tokens(
    tokenizer: Any, src: str, tgt: str, start: int | None, forced: int | None
) -> tuple[str, str, list[int | None]]:
    """M2M-100, NLLB and mBART. One that was tuned for a pair of languages may name them."""
    names = [*getattr(tokenizer, "lang_token_to_id", ()), *tokenizer.get_added_vocab()]
    names += getattr(tokenizer, "lang_code_to_id", ())
    tokens = {
        match[1] or match[2]: tokenizer.convert_tokens_to_ids(name)
        for name in names
        if (match := LANGUAGE_TOKEN.fullmatch(name))
    }
    if not tgt and (own := [code for code, token in tokens.items() if token in (start, forced)]):
        tgt = own[0]
    tokenizer.src_lang = src_code = require_code(src, list(tokens), "--src-lang")
    tgt_code = require_code(tgt, list(tokens), "--tgt-lang")
    # mBART-25 has its language tokens last, and its decoder starts from one.
    if type(tokenizer).__name__ == "MBartTokenizer":
        return src or src_code, tgt or tgt_code, [tokens[tgt_code]]
    return src or src_code, tgt or tgt_code, [start, tokens[tgt_code]]


def _marian(tokenizer: Any, src: str, tgt: str, template: str) -> tuple[str, str, str]:
    """OPUS-MT. One with several target languages reads a token such as `>>deu<<` first."""
    src = _only_language(src, tokenizer.source_lang, "--src-lang")
    if not (codes := [token[2:-2] for token in tokenizer.supported_language_codes]):
        return src, _only_language(tgt, tokenizer.target_lang, "--tgt-lang"), template
    code = require_code(tgt, codes, "--tgt-lang")
    return src, tgt or code, f">>{code}<< {template}"


def _only_language(given: str, own: str | None, flag: str) -> str:
    """`own` may also name a group of languages, or nothing."""
    if not (own and Language.named(own)):
        return given
    if given and not Language.of(given).same_as(Language.of(own)):
        raise InputError(f"{flag} {given}: the model has no such language there, only {own}")
    return given or own


def _t5_template(config: Any, tokenizer: Any, src: str, tgt: str) -> str:
    if tgt and "<2en>" in (vocabulary := tokenizer.get_vocab()):
        codes = [match[1] for match in map(_MADLAD_TOKEN.fullmatch, vocabulary) if match]
        return f"<2{require_code(tgt, sorted(codes), '--tgt-lang')}> {prompts.PLAIN}"
    tasks = getattr(config, "task_specific_params", None) or {}
    pairs = {match.groups(): name for name in tasks if (match := _T5_TASK.fullmatch(name))}
    if not (pairs and src and tgt):
        return prompts.FOR_T5
    for (own_src, own_tgt), name in pairs.items():
        if find_code(src, [own_src]) and find_code(tgt, [own_tgt]):
            prefix = tasks[name].get("prefix")
            return prefix + prompts.PLAIN if prefix else prompts.FOR_T5
    raise InputError(
        f"the model lists only {', '.join('-'.join(pair) for pair in pairs)}; "
        f"if it knows {src}-{tgt} too, give its prefix, as in --prompt '{prompts.FOR_T5}'"
    )
