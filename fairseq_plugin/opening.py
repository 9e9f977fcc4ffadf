"""Loading a fairseq folder for `Translator`, as `fairseq-interactive` does, given the flags."""

import ast
import sys
from dataclasses import replace
from pathlib import Path
from typing import Any, NoReturn
from unittest.mock import patch

import torch
from fairseq import options as fairseq_options
from fairseq import tasks, utils
from fairseq.dataclass.utils import convert_namespace_to_omegaconf
from sentencepiece import SentencePieceProcessor

from constraint_extractor.engines.fairseq.folder import checkpoints, fairseq_arguments
from constraint_extractor.engines.options import Options
from constraint_extractor.errors import InputError
from constraint_extractor.languages.language import Language

from .backend import FairseqBackend, Generation
from .checkpoints import LOADING, load_models, read_checkpoint, trained_settings
from .text import PIECES, WORDS, Subwords, style_of

_LEAST_OVERLAP = 0.8  # between a SentencePiece model and its dictionary, of the smaller one


def open_folder(folder: Path, options: Options) -> tuple[FairseqBackend, Options]:
    """The Backend; and the options, with what was left to the model filled in."""
    if options.prompt:
        raise InputError("--prompt is for Hugging Face models; this is a fairseq model", folder)
    first = str(checkpoints(folder, options)[0])
    states = {first: read_checkpoint(first)}
    arguments = fairseq_arguments(folder, options, trained_settings(states[first]))
    with LOADING:
        cfg = _parse(arguments)
        task = tasks.setup_task(cfg.task)
    if task.flags.terms:
        raise InputError("--terms is for fairseq-generate; here, give the terms with each line")
    models, _ = load_models(
        utils.split_paths(cfg.common_eval.path),
        task,
        ast.literal_eval(cfg.common_eval.model_overrides),
        read=lambda path: states.pop(path, None) or read_checkpoint(path),
    )
    for model in models:
        if options.fp16:
            model.half()
        if torch.cuda.is_available() and not options.cpu:
            model.cuda()
        model.prepare_for_inference_(cfg)
    options = replace(
        options,
        src_lang=_language(task.flags.source_lang, options.src_lang),
        tgt_lang=_language(task.flags.target_lang, options.tgt_lang),
    )
    backend = FairseqBackend(
        task, models, Generation(cfg.generation, cfg.tokenizer, cfg.bpe), options
    )
    _check_subwords(backend, cfg, folder)
    return backend, backend.fitted(options)


def _parse(arguments: list[str]) -> Any:
    def refuse(message: str) -> NoReturn:
        raise InputError(message)

    with patch.object(sys, "argv", sys.argv[:1]):  # fairseq looks for --user-dir there
        parser = fairseq_options.get_interactive_generation_parser()
    parser.error = refuse
    parsed = fairseq_options.parse_args_and_arch(parser, arguments)
    return convert_namespace_to_omegaconf(parsed)


def _language(code: str, given: str) -> str:
    """The user's tag may say more than the model's code, such as `pt-BR` for `pt` or for `tgt`."""
    return given if Language.of(given).is_named else code


def _check_subwords(backend: FairseqBackend, cfg: Any, folder: Path) -> None:
    """Refuse a folder with which a source would turn into `<unk>`."""
    source = backend.source
    if backend.input_is_cut and not cfg.common_eval.post_process:
        raise InputError(
            "its dictionary holds subwords, but no subword model was found; name one with "
            "--bpe sentencepiece --sentencepiece-model FILE, or --bpe subword_nmt --bpe-codes FILE",
            folder,
        )
    if not source.cut:
        return
    file = cfg.bpe.sentencepiece_model if source.style == PIECES else cfg.bpe.bpe_codes
    shown = style_of(source.dictionary, None, None, source.joint)
    if shown not in (source.style, WORDS) or (
        source.style == PIECES and not _overlaps(source, file)
    ):
        raise InputError(f"this subword model does not belong to {source.dictionary.file}", file)


def _overlaps(source: Subwords, file: str) -> bool:
    """Single characters do not count: a dictionary holds many that its subword model lacks."""
    model = SentencePieceProcessor(model_file=file)
    pieces, symbols = (
        {text for text in texts if len(text) > 1 and not text.startswith(("<", "madeupword"))}
        for texts in (model.id_to_piece(list(range(len(model)))), source.dictionary.symbols)
    )
    return len(pieces & symbols) >= _LEAST_OVERLAP * min(len(pieces), len(symbols))
