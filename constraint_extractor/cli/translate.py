"""Translate with a local model or a chat server, enforcing terms.

Prints one plain translation for each line, which may have terms after tabs. With --corpus and -o,
XLIFF and PO files are written again with their empty targets filled. Flags that are not listed go
to fairseq. The status is 3 if some lines could not be translated, or must be checked.
"""

import os
import sys
from argparse import ArgumentParser, Namespace
from collections.abc import Iterable
from dataclasses import replace
from itertools import chain
from typing import TYPE_CHECKING

from ..engines.options import Options, add_model_arguments
from ..errors import InputError, mark_incomplete
from ..formats.registry import JOBS, structured_format
from . import options
from .outputs import OutputFolder

if TYPE_CHECKING:
    from ..formats.languages import Wanted
    from ..markup.segments import Segment
    from ..translation.results import Translation
    from ..translation.translator import Translator


def add_arguments(parser: ArgumentParser) -> None:
    """The model, the text, and the flags that `Translator` takes too."""
    parser.add_argument(
        "model",
        type=options.Input,
        metavar="MODEL",
        help="a fairseq, Hugging Face or CTranslate2 folder, a name on the hub, or a server's URL",
    )
    parser.add_argument(
        "--src", "--input", type=options.Input, metavar="FILE", help="default: standard input"
    )
    options.add_corpus_paths(parser, "translate the source side of these files or folders")
    parser.add_argument(
        "-o",
        "--output",
        type=options.output_of(*(each.name for each in JOBS), base=OutputFolder),
        metavar="PATH",
        help="default: standard output",
    )
    options.add_glossary(parser)
    options.add_coverage(parser)
    options.add_encoding(parser)
    add_model_arguments(parser)
    parser.set_defaults(fairseq_flags=[], tgt=None, corpus_format=None)


def run(arguments: Namespace) -> None:
    """Translate a job's files, or else lines."""
    from ..formats.files import STANDARD_STREAM
    from ..formats.memories.parallel import holds_both_sides
    from ..translation.job_outputs import is_job

    if arguments.src and arguments.corpus:
        raise InputError("give the text as --src or as --corpus, not both")
    for path in arguments.corpus or [arguments.src or STANDARD_STREAM]:
        if path != STANDARD_STREAM:
            os.stat(path)  # a wrong name is told before the model is loaded
    if arguments.src and holds_both_sides(arguments.src):
        arguments.src, arguments.corpus = None, [arguments.src]
    if arguments.corpus and is_job(arguments.corpus, arguments.output):
        _fill_job(arguments)
    elif structured_format(arguments.output or ""):
        cause = "only XLIFF and PO files are written back as such, and these would be plain lines"
        raise InputError(f"{cause}; give a name such as out.txt", arguments.output)
    else:
        _write_lines(arguments)


def _write_lines(arguments: Namespace) -> None:
    from ..formats.files import STANDARD_STREAM, read_lines
    from ..formats.writing import write_bytes
    from ..records import Sentence
    from ..translation.lines import ANY_LENGTH, BUFFER, translated
    from ..translation.progress import Progress
    from ..translation.results import Tally
    from . import inputs

    file, tally = arguments.src or STANDARD_STREAM, Tally()
    with write_bytes(arguments.output) as stream:
        translator = _open_model(arguments, is_job=False)
        lines: Iterable[str | Sentence] = read_lines(file, arguments.encoding, limit=ANY_LENGTH)
        if arguments.corpus:
            sources = inputs.open_source(arguments, _languages(translator))
            lines = (Sentence(source, None) for source in sources)
        is_typed = not arguments.corpus and file == STANDARD_STREAM and sys.stdin.isatty()
        buffer_size = translator.options.buffer_size or (1 if is_typed else BUFFER)
        total = None
        if not arguments.corpus and file != STANDARD_STREAM and os.path.isfile(file):
            total = sum(1 for _ in read_lines(file, arguments.encoding, limit=ANY_LENGTH))
        progress = Progress(total, is_shown=buffer_size > 1)
        for text in translated(translator, lines, buffer_size, tally, progress):
            stream.write(f"{text}\n".encode())
            if not arguments.output:
                stream.flush()
    remark = progress.close()
    translator.pipeline.log_usage()
    if tally.incomplete or remark:
        print(f"{tally}{remark}", file=sys.stderr)


def _fill_job(arguments: Namespace) -> None:
    from ..translation.job_outputs import check_output
    from ..translation.lines import BUFFER
    from ..translation.pretranslation import pretranslate
    from ..translation.progress import Progress

    check_output(arguments.corpus, arguments.output, arguments.encoding)  # before the model loads
    translator = _open_model(arguments, is_job=True)
    progress = Progress(unit="segment")

    def translate(segments: list[Segment]) -> Iterable[Translation]:
        progress.total = len(segments)
        return chain.from_iterable(translator.buffers(segments, BUFFER, progress))

    languages = _languages(translator)
    result = pretranslate(
        translate, arguments.corpus, arguments.output, languages, arguments.encoding
    )
    summary = f"{result}{progress.close()}"
    translator.pipeline.log_usage()
    print(*result.messages, summary, sep="\n", file=sys.stderr)
    if result.messages:
        mark_incomplete()


def _open_model(arguments: Namespace, is_job: bool) -> Translator:
    """In the languages of the flags, or the model's own, or else those that the files name."""
    from ..engines.language_codes import LanguagesNeededError
    from ..translation.translator import Translator

    encoding = arguments.glossary_encoding or arguments.encoding
    given = Options.of(arguments, glossary_encoding=encoding)
    try:
        return Translator(arguments.model, options=given)
    except LanguagesNeededError:
        if not (named := _languages_of_files(arguments, is_job)):
            raise
    return Translator(arguments.model, options=replace(given, src_lang=named[0], tgt_lang=named[1]))


def _languages_of_files(arguments: Namespace, is_job: bool) -> list[str] | None:
    from ..formats.languages import Wanted
    from ..translation.pretranslation import Pretranslation
    from . import inputs

    if is_job:
        wanted = inputs.wanted(arguments)
        languages = Pretranslation(
            arguments.corpus, arguments.output, wanted, arguments.encoding
        ).languages
    elif arguments.corpus:
        corpus = inputs.open_corpus(arguments)
        languages = corpus.src_lang, corpus.tgt_lang
    else:
        return None
    named = Wanted.of(*languages).named
    return named if len(named) == len(languages) else None


def _languages(translator: Translator) -> Wanted:
    """As a file would name them: `ja` for a model's `ja_XX`."""
    from ..formats.languages import Wanted, short_tag

    return Wanted.of(short_tag(translator.options.src_lang), short_tag(translator.options.tgt_lang))
