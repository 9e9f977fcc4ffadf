"""fairseq's three tasks for translation, with our search in place of theirs."""

from argparse import ArgumentParser
from dataclasses import dataclass, field
from pathlib import Path
from types import SimpleNamespace
from typing import Any

from fairseq.data import Dictionary
from fairseq.data.multilingual.multilingual_utils import get_lang_tok
from fairseq.dataclass import FairseqDataclass
from fairseq.dataclass.utils import gen_parser_from_dataclass
from fairseq.tasks import register_task
from fairseq.tasks.translation import TranslationConfig, TranslationTask
from fairseq.tasks.translation_from_pretrained_bart import TranslationFromPretrainedBARTTask
from fairseq.tasks.translation_multi_simple_epoch import TranslationMultiSimpleEpochTask
from omegaconf import II

from constraint_extractor.engines.fairseq.folder import (
    MBART_TASK,
    MULTILINGUAL_TASK,
    TASKS,
    dictionary_file,
)
from constraint_extractor.errors import InputError

from .backend import Frame, Generation
from .program import Program

_DATA_SOURCE_TAGS = ("<MINED_DATA>", "<MMT_BT_DATA>", "<SMT_BT_DATA>")  # NLLB's last symbols


def _flag(description: str, default: Any = None) -> Any:
    return field(default=default, metadata={"help": description})


@dataclass
class PluginFlags(FairseqDataclass):
    """What the plugin adds to a task's flags."""

    target_sentencepiece_model: str | None = _flag("the target's model, if it has its own")
    target_bpe_codes: str | None = _flag("the target's BPE codes, if it has its own")
    glossary: str | None = _flag("enforce this glossary's terms wherever the source has them")
    glossary_encoding: str = _flag("the glossary's text encoding", "utf-8")
    glossary_columns: str | None = _flag("the glossary's two columns, as SOURCE,TARGET")
    source_analyser: str | None = _flag("how the source is cut into words for the glossary")
    terms: str | None = _flag("for fairseq-generate: a file with each sentence's terms")
    term_separator: str | None = _flag("append the terms to the source after this, such as ‖")
    append_only: bool = _flag("append the terms but do not enforce them", False)
    fast: bool = _flag("int8 and a narrower search: slightly worse", False)
    no_fast_path: bool = _flag("run a transformer through fairseq's own forward", False)


@dataclass
class ConstrainedConfig(PluginFlags, TranslationConfig):
    """The flags of the plain task."""

    post_process: str | None = II("common_eval.post_process")
    batch_size: int | None = II("dataset.batch_size")
    max_tokens: int | None = II("dataset.max_tokens")


class Constrained:
    """What the three have in common. It comes before fairseq's task among a class's bases.

    fairseq's programs call `build_generator`, `build_tokenizer` and `build_bpe`, in that order.
    The search needs what all three are given, so it is set up in the last.
    """

    @property
    def flags(self) -> Any:
        """The task's settings, under the name that its kind of task has for them."""
        return vars(self).get("args") or vars(self)["cfg"]

    @classmethod
    def load_dictionary(cls, filename: str) -> Dictionary:
        """A dictionary that knows its `file`."""
        path = dictionary_file(Path(filename))
        if not path.is_file():
            raise InputError("no such dictionary", path)
        try:
            dictionary = Dictionary.load(str(path))
        except Exception as error:  # fairseq raises a bare Exception for a wrong encoding
            raise InputError("it is damaged, or is not a fairseq dictionary", path) from error
        dictionary.file = path
        return dictionary

    def build_generator(self, models: list[Any], args: Any, **_: Any) -> Any:
        """fairseq's programs only ask it which symbols not to print."""
        self._models, self._generation = models, args
        frame = self.frame()  # type: ignore[attr-defined]
        unprinted = {*frame.after_source, *frame.opening, *frame.languages}
        return SimpleNamespace(symbols_to_strip_from_output=unprinted)

    def build_tokenizer(self, args: Any) -> None:
        """The Backend tokenises."""
        self._tokenizer = args

    def build_bpe(self, args: Any) -> Any:
        """Something whose `decode` gives the text of a `D-` line."""
        self._program = Program(
            self, self._models, Generation(self._generation, self._tokenizer, args)
        )
        return self._program

    def inference_step(self, generator: Any, models: Any, sample: Any, **_: Any) -> list[Any]:
        """Each line's hypotheses."""
        return self._program.generate(sample)

    def get_batch_iterator(self, *arguments: Any, **settings: Any) -> Any:
        """fairseq-fixed would drop a last batch whose size is not a multiple of 8."""
        settings["required_batch_size_multiple"] = 1
        return super().get_batch_iterator(*arguments, **settings)  # type: ignore[misc]

    def filter_indices_by_size(self, indices: Any, *_: Any, **__: Any) -> Any:
        """A line that is too long keeps its place, and gets a message and an empty translation."""
        return indices


@register_task(TASKS["translation"], dataclass=ConstrainedConfig)
class ConstrainedTask(Constrained, TranslationTask):
    """One pair of languages."""

    def frame(self) -> Frame:
        """Only the end of the sentence, which also starts the decoder."""
        return Frame((), [self.src_dict.eos()], [self.tgt_dict.eos()])


@register_task(TASKS[MBART_TASK])
class ConstrainedMbartTask(Constrained, TranslationFromPretrainedBARTTask):
    """mBART-25, tuned for a pair of languages."""

    @staticmethod
    def add_args(parser: ArgumentParser) -> None:
        """The task's flags and the plugin's."""
        TranslationFromPretrainedBARTTask.add_args(parser)
        gen_parser_from_dataclass(parser, PluginFlags())

    def __init__(self, args: Any, src_dict: Dictionary, tgt_dict: Dictionary) -> None:
        if not {args.source_lang, args.target_lang} <= set((args.langs or "").split(",")):
            raise InputError("--langs must list the model's languages, with those of -s and -t")
        super().__init__(args, src_dict, tgt_dict)
        self.args = args  # fairseq's `load_dataset` reads them under this name

    def frame(self) -> Frame:
        """A language token follows the end of each sentence. The decoder starts from its own."""
        source, target, args = self.src_dict, self.tgt_dict, self.args
        target_token = target.index(f"[{args.target_lang}]")
        return Frame(
            before_source=[source.bos()] if args.prepend_bos else [],
            after_source=[source.eos(), source.index(f"[{args.source_lang}]")],
            opening=[target_token],
            closing=[target_token],
            languages=_indices(target, [*(f"[{code}]" for code in self.langs), "<mask>"]),
        )


@register_task(TASKS[MULTILINGUAL_TASK])
class ConstrainedMultilingualTask(Constrained, TranslationMultiSimpleEpochTask):
    """M2M-100, NLLB and mBART-50."""

    @staticmethod
    def add_args(parser: ArgumentParser) -> None:
        """The task's flags, the plugin's, and the one that NLLB's branch of fairseq needs."""
        TranslationMultiSimpleEpochTask.add_args(parser)
        gen_parser_from_dataclass(parser, PluginFlags())
        parser.add_argument(
            "--add-data-source-prefix-tags", action="store_true", help="the model is NLLB"
        )

    @classmethod
    def setup_task(cls, args: Any, **settings: Any) -> ConstrainedMultilingualTask:
        """With the dictionaries, and the tokens that are added to them."""
        try:
            task = super().setup_task(args, **settings)
        except (ValueError, AssertionError) as error:  # of the languages or the dictionaries
            raise InputError(str(error).partition("; langs:")[0]) from error
        for tag in _DATA_SOURCE_TAGS if args.add_data_source_prefix_tags else ():
            task.source_dictionary.add_symbol(tag)
            task.target_dictionary.add_symbol(tag)
        return task

    def frame(self) -> Frame:
        """Language tokens come first on either side, or in place of the end of the sentence."""
        args, manager, eos = self.args, self.data_manager, self.target_dictionary.eos()
        source_kind, target_kind = args.langtoks["main"]
        source = manager.get_encoder_langtok(args.source_lang, args.target_lang, source_kind)
        target = manager.get_decoder_langtok(args.target_lang, target_kind)
        names = [
            get_lang_tok(code, args.lang_tok_style, kind)
            for code in self.langs
            for kind in args.langtoks_specs
        ]
        languages = _indices(self.target_dictionary, [*names, *_DATA_SOURCE_TAGS, "<mask>"])
        if args.lang_tok_replacing_bos_eos:
            return Frame((), [source or eos], [target or eos], languages=languages)
        before = [source] if source else []
        return Frame(before, [eos], [eos, target] if target else [eos], languages=languages)


def _indices(dictionary: Dictionary, symbols: list[str]) -> list[int]:
    return [dictionary.index(symbol) for symbol in symbols if symbol in dictionary]
