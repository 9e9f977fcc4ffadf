"""The Engine for a folder of CTranslate2. It translates and scores, and cannot search."""

import json
from collections.abc import Iterable, Sequence
from dataclasses import replace
from pathlib import Path
from typing import override

import ctranslate2
import numpy as np
from sentencepiece import SentencePieceProcessor

from ..errors import InputError
from ..languages.language import Language
from ..search.vocabulary import UNKNOWN
from ..workers import available_cores
from . import prompts
from .engine import Output, ScoringEngine, Source
from .language_codes import LANGUAGE_TOKEN, LanguagesNeededError, require_code
from .options import Options

_END, _UNK, _SPACE = "</s>", "<unk>", "▁"
_MOST_TOKENS, _LINES_IN_A_BATCH = 512, 32
_SHARED_TOKENISERS = ("spiece.model", "sentencepiece.bpe.model", "sentencepiece.model", "spm.model")


class CTranslateEngine(ScoringEngine):
    """T5, OPUS-MT, M2M-100, NLLB, or any other model with SentencePiece files beside it."""

    def __init__(self, folder: Path, options: Options) -> None:
        if not (options.src_lang and options.tgt_lang):
            raise LanguagesNeededError("its folder names no languages; give -s and -t", folder)
        self._options, self.has_spaces = options, Language.of(options.tgt_lang).has_spaces
        self._source, self._target = (_tokeniser(folder, side) for side in ("source", "target"))
        try:
            self._model = ctranslate2.Translator(
                str(folder),
                device="cpu" if options.cpu else "auto",
                compute_type="int8" if options.fast else "default",
                intra_threads=options.threads or available_cores(),
            )
            config = json.loads((folder / "config.json").read_bytes())
            vocabulary = json.loads(min(folder.glob("[st]*_vocabulary.json")).read_bytes())
        except (RuntimeError, OSError, ValueError) as error:
            raise InputError(f"CTranslate2 cannot translate with it: {error}", folder) from None
        self._end = [] if config.get("add_source_eos") else [_END]
        self._before, self._opening = _language_tokens(vocabulary, options)
        usual = prompts.FOR_T5 if "<extra_id_0>" in vocabulary else prompts.PLAIN
        self._prompt = prompts.Prompt(options.prompt or usual, options.src_lang, options.tgt_lang)

    @override
    def translate(self, sources: Sequence[Source]) -> list[Iterable[Output]]:
        options, encoded = self._options, list(map(self._encode, sources))
        results = self._model.translate_batch(
            encoded,
            [self._opening] * len(encoded) if self._opening else None,
            beam_size=options.beam,
            num_hypotheses=options.beam,
            length_penalty=0 if options.unnormalized else options.lenpen,
            no_repeat_ngram_size=options.no_repeat_ngram_size or 0,
            max_decoding_length=min(2 * max(map(len, encoded), default=0) + 64, _MOST_TOKENS),
            max_batch_size=options.batch_size or _LINES_IN_A_BATCH,
        )
        skipped = len(self._opening)
        return [[self._output(own[skipped:]) for own in each.hypotheses] for each in results]

    @override
    def output_of(self, text: str) -> Output:
        return replace(self._output(self._target.encode(text, out_type=str)), text=text)

    @override
    def score(self, pairs: Sequence[tuple[Source, Output]]) -> list[np.ndarray]:
        sources = [self._encode(source) for source, _ in pairs]
        targets = [[*self._opening, *map(_piece, each.pieces[:-1])] for _, each in pairs]
        results = self._model.score_batch(sources, targets, max_batch_size=_LINES_IN_A_BATCH)
        return [np.array(each.log_probs[len(self._opening) :]) for each in results]

    @override
    def check_length(self, source: Source) -> None:
        self.check_output_length(source, "")

    @override
    def check_output_length(self, source: Source, text: str) -> None:
        if max(len(self._encode(source)), len(self._target.encode(text))) >= _MOST_TOKENS:
            raise InputError(f"it has more than the model's {_MOST_TOKENS} tokens; split it")

    @override
    def can_read(self, character: str) -> bool:
        return self._source.unk_id() not in self._source.encode(character)

    @override
    def can_write(self, character: str) -> bool:
        return self._target.unk_id() not in self._target.encode(character)

    def _encode(self, source: Source) -> list[str]:
        pieces = self._source.encode(self._prompt.fill(source.text, ()), out_type=str)
        return [*self._before, *pieces, *self._end]

    def _output(self, pieces: list[str]) -> Output:
        written = [UNKNOWN if piece == _UNK else piece.replace(_SPACE, " ") for piece in pieces]
        tokens = self._target.piece_to_id([*pieces, _END])
        return Output("".join(written).strip(), tokens, [*map(str.encode, written), b""])


def _piece(written: bytes) -> str:
    return written.decode().replace(" ", _SPACE).replace(UNKNOWN, _UNK)


def _tokeniser(folder: Path, side: str) -> SentencePieceProcessor:
    for name in (f"{side}.spm", *_SHARED_TOKENISERS):
        if (folder / name).is_file():
            try:
                return SentencePieceProcessor(str(folder / name))
            except OSError, RuntimeError:
                raise InputError("it is no SentencePiece model", folder / name) from None
    names = ", ".join(("source.spm and target.spm", *_SHARED_TOKENISERS))
    raise InputError(f"copy its SentencePiece files into it: {names}", folder)


def _language_tokens(vocabulary: list[str], options: Options) -> tuple[list[str], list[str]]:
    """Those that stand before the source, and those that open the translation."""
    if marian := [token[2:-2] for token in vocabulary if token.startswith(">>") and len(token) > 4]:
        return [f">>{require_code(options.tgt_lang, marian, '--tgt-lang')}<<"], []
    tokens = {m[1] or m[2]: m[0] for m in map(LANGUAGE_TOKEN.fullmatch, vocabulary) if m}
    if not tokens:
        return [], []
    src = require_code(options.src_lang, list(tokens), "--src-lang")
    return [tokens[src]], [tokens[require_code(options.tgt_lang, list(tokens), "--tgt-lang")]]
