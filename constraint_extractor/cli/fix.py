"""Put a glossary's terms into translations that exist already, and change nothing else.

Writes the lines of --tgt again, or the XLIFF, PO or TMX files of --corpus. With no MODEL it does
only what is safe without one. The status is 3 if some faults of terms are left.
"""

import os
import sys
from argparse import ArgumentParser, Namespace
from dataclasses import replace
from typing import TYPE_CHECKING

from ..engines.options import Options, add_model_arguments
from ..errors import InputError, mark_incomplete
from ..formats.registry import DELIVERIES, Format, structured_format
from . import options
from .outputs import OutputFolder

if TYPE_CHECKING:
    from ..translation.fixing.fixer import Fixer


def add_arguments(parser: ArgumentParser) -> None:
    """The command's options."""
    parser.add_argument(
        "model", type=options.Input, nargs="?", metavar="MODEL", help="as for `translate`"
    )
    options.add_corpus_paths(parser, "XLIFF, PO or TMX files, or folders of them")
    parser.add_argument(
        "--src", type=options.Input, metavar="FILE", help="lines, which may have terms after tabs"
    )
    parser.add_argument("--tgt", type=options.Input, metavar="FILE", help="their translations")
    parser.add_argument(
        "-o",
        "--output",
        type=options.output_of(*(each.name for each in DELIVERIES), base=OutputFolder),
        metavar="PATH",
        help="default for lines: standard output",
    )
    parser.add_argument(
        "--changes",
        type=options.output_of("xlsx"),
        metavar="F.xlsx",
        help="list each unit that had a fault, before and after",
    )
    options.add_glossary(parser)
    options.add_coverage(parser)
    options.add_encoding(parser)
    add_model_arguments(parser, for_searching=False)
    parser.set_defaults(fairseq_flags=[])


def run(arguments: Namespace) -> None:
    """Write the translations again, and say what is left to do."""
    from ..formats.writing import write_bytes
    from ..translation.fixing.changes import changes_workbook, summary
    from ..translation.fixing.deliveries import fix_files, fix_lines
    from ..translation.job_files import JobFiles
    from ..translation.progress import Progress
    from . import inputs

    _check(arguments)
    noun = "unit" if arguments.corpus else "line"
    progress, encoding = Progress(unit=noun, activity="fixing"), arguments.encoding
    if arguments.corpus:
        wanted = inputs.wanted(arguments)
        files = JobFiles(
            arguments.corpus, arguments.output, DELIVERIES, Format.revise, wanted, encoding
        )
        fixer = _fixer(arguments, files.languages)
        revisions, total = fix_files(fixer.fix, files, progress)
    else:
        fixer = _fixer(arguments, None)
        paths = arguments.src, arguments.tgt, arguments.output
        revisions, total = fix_lines(fixer.fix, *paths, encoding, progress)
    progress.close()
    left = [revision for revision in revisions if revision.needs_a_person]
    if left:
        mark_incomplete()
    if arguments.changes:
        with write_bytes(arguments.changes) as stream:
            stream.write(changes_workbook(revisions))
    fixer.log_usage()
    for each in left:
        place = f"{each.file} ({each.unit})" if each.file else f"line {each.unit}"
        print(f"{place}: {each.problem}", file=sys.stderr)
    print(summary(revisions, total, noun), file=sys.stderr)


def _check(arguments: Namespace) -> None:
    """A mistake is told before the model is loaded."""
    given = bool(arguments.corpus), bool(arguments.src), bool(arguments.tgt)
    if given not in ((True, False, False), (False, True, True)):
        raise InputError("give the text as --src and --tgt, or as --corpus")
    if arguments.corpus and not (arguments.output and arguments.glossary):
        raise InputError("--corpus needs a --glossary, and -o for the files to write")
    if arguments.changes and not arguments.changes.lower().endswith(".xlsx"):
        raise InputError("--changes writes a workbook; end its name in .xlsx", arguments.changes)
    if not arguments.model and arguments.fairseq_flags:
        raise InputError(f"unrecognized arguments: {' '.join(arguments.fairseq_flags)}")
    for path in filter(None, (arguments.src, arguments.tgt, arguments.output)):
        if not arguments.corpus and structured_format(path):
            raise InputError("--src and --tgt are plain lines; give a memory as --corpus", path)
    for path in arguments.corpus or (arguments.src, arguments.tgt):
        if path != "-":
            os.stat(path)


def _fixer(arguments: Namespace, of_files: tuple[str, str] | None) -> Fixer:
    """In the languages of the files, or else of the flags, the model or the glossary."""
    from ..engines.language_codes import LanguagesNeededError
    from ..formats.languages import Wanted, fits, short_tag
    from ..translation.fixing.fixer import Fixer
    from ..translation.translator import Translator
    from . import inputs

    trust = options.trust(arguments)

    def without_a_model() -> Fixer:
        wanted = Wanted.of(*of_files) if of_files else inputs.wanted(arguments)
        glossary = inputs.open_glossary(arguments, wanted, trust) if arguments.glossary else None
        tags = (glossary.src_lang, glossary.tgt_lang) if glossary else (wanted.src, wanted.tgt)
        if not (tags[0] and tags[1]):
            raise InputError("name the languages with --src-lang and --tgt-lang")
        return Fixer(None, (tags[0], tags[1]), glossary, trust)

    if not arguments.model:
        return without_a_model()
    given = Options.of(
        arguments, glossary_encoding=arguments.glossary_encoding or arguments.encoding
    )
    try:
        translator = Translator(arguments.model, options=given)
    except LanguagesNeededError:
        src, tgt = of_files or (language.tag for language in without_a_model().languages)
        translator = Translator(arguments.model, options=replace(given, src_lang=src, tgt_lang=tgt))
    own = short_tag(translator.options.src_lang), short_tag(translator.options.tgt_lang)
    if of_files and not fits(own, of_files):
        cause = f"the model is {' to '.join(own)}, and the files are {' to '.join(of_files)}"
        raise InputError(f"{cause}; name another model, or none")
    return translator.fixer
