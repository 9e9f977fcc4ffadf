"""Write the glossary that a model mined, or convert one: TSV, CSV, XLSX, TBX or UTX."""

import os
import sys
from argparse import ArgumentParser, Namespace
from dataclasses import replace
from typing import TYPE_CHECKING

from ..errors import InputError
from ..formats.registry import GLOSSARIES, structured_format
from . import options

if TYPE_CHECKING:
    from ..formats.languages import Wanted
    from ..records import Glossary

_FILTERS = ("min_frequency", "min_confidence", "min_share", "min_length", "max_length")


def add_arguments(parser: ArgumentParser) -> None:
    """The command's options."""
    parser.add_argument(
        "source", type=options.Input, metavar="MODEL|GLOSSARY", help="a term model, or a glossary"
    )
    options.add_output(parser, *(each.name for each in GLOSSARIES if each.writer))
    parser.add_argument(
        "--reviewed",
        type=options.Input,
        action="append",
        metavar="GLOSSARY",
        help="keep this sheet's decisions, corrections and added columns, and mark the new rows",
    )
    parser.add_argument(
        "--for",
        dest="tool",
        choices=("deepl", "google", "omegat"),
        help="write only the enforced rows, as this tool wants them",
    )
    parser.add_argument(
        "--approved-only", action="store_true", help="with --for: only rows that are approved"
    )
    parser.add_argument(
        "--split-alternatives",
        action="store_true",
        help="make a row of each term in a cell such as 'tap/faucet' or '(national) security'",
    )
    parser.add_argument("--tbx-version", type=int, choices=(2, 3), default=2)
    _add_filters(parser)
    options.add_languages(parser, analysers=False)
    options.add_encoding(parser)
    options.add_glossary_layout(parser)


def _add_filters(parser: ArgumentParser) -> None:
    group = parser.add_argument_group("which of a model's rows")
    group.add_argument(
        "--min-frequency",
        type=options.POSITIVE,
        metavar="N",
        help="default: 2, but 1 for sure terms and for candidates from the source alone",
    )
    group.add_argument("--min-confidence", type=options.SHARE, metavar="P")
    group.add_argument(
        "--min-share",
        type=options.SHARE,
        metavar="P",
        help="of a term's uses, for a translation (default: 0.05)",
    )
    group.add_argument(
        "--min-length", type=options.POSITIVE, metavar="N", help="of the source term, in characters"
    )
    group.add_argument("--max-length", type=options.POSITIVE, metavar="N")
    group.add_argument(
        "--stop-terms",
        type=options.Input,
        metavar="FILE",
        help="leave out pairs with one of these, one a line, on either side",
    )
    group.add_argument(
        "--known-terms",
        type=options.Input,
        metavar="FILE",
        help="leave out the source terms of this glossary or list",
    )


def run(arguments: Namespace) -> None:
    """Mine or read the glossary, carry the review over, and write it."""
    from ..formats.glossaries.alternatives import split_alternatives
    from ..formats.glossaries.exports import check_export_suffix, export_glossary
    from ..formats.glossaries.writing import write_glossary, written_format
    from ..formats.languages import Wanted
    from ..terms.review import check_replaceable, may_hold_work, with_review
    from ..trust import Trust

    output, tool = arguments.output, arguments.tool
    if tool:
        check_export_suffix(output, tool)
    elif arguments.approved_only:
        raise InputError("--approved-only goes with --for; a sheet keeps all its rows")
    else:
        written_format(output)
    is_model = os.path.isdir(arguments.source)
    glossary = _mine(arguments) if is_model else _convert(arguments)
    if arguments.reviewed:
        languages = Wanted.of(glossary.src_lang, glossary.tgt_lang or arguments.tgt_lang)
        glossary = with_review(glossary, _read(arguments, arguments.reviewed, languages))
    glossary = _with_target_language(glossary, arguments)
    if arguments.split_alternatives:
        glossary = split_alternatives(glossary)
    origin = _origin(arguments, is_model)
    if output:
        check_replaceable(output, glossary, origin, is_export=bool(tool))
    if tool:
        export_glossary(output, glossary, tool, Trust(approved_only=arguments.approved_only))
    else:
        write_glossary(
            output,
            glossary,
            arguments.tbx_version,
            origin=origin if may_hold_work(glossary) else "",
        )
        if is_model:
            print(f"wrote {_described(glossary)}", file=sys.stderr)


def _origin(arguments: Namespace, is_model: bool) -> str:
    """The sheets that the output is made from, as seen from its folder."""
    sheets = [*([] if is_model else [arguments.source]), *(arguments.reviewed or ())]
    folder = os.path.dirname(os.path.abspath(arguments.output or "-"))
    return "\n".join(os.path.relpath(sheet, folder) for sheet in sheets if arguments.output)


def _described(glossary: Glossary) -> str:
    from ..formats.glossaries.reading import summary

    rows = len(glossary.entries)
    if not glossary.tgt_lang:
        return f"{rows:,} candidates"
    new = sum(annotation.is_new for _, annotation in glossary.rows())
    novelty = f", {new:,} of them new" if new else ""
    return f"{rows:,} rows{novelty}; as they stand, {summary(glossary)}"


def _read(
    arguments: Namespace, files: str | list[str], languages: Wanted, as_typed: bool = False
) -> Glossary:
    from ..formats.glossaries.reading import read_glossary

    encoding = arguments.glossary_encoding or arguments.encoding
    columns = arguments.glossary_columns
    return read_glossary(
        files, languages, encoding, columns=columns, keep_untranslated=True, as_typed=as_typed
    )


def _convert(arguments: Namespace) -> Glossary:
    from ..formats.languages import Wanted

    for name in (*_FILTERS, "stop_terms", "known_terms"):
        if getattr(arguments, name) is not None:
            flag = "--" + name.replace("_", "-")
            raise InputError(f"{flag} chooses among a model's rows; a glossary is converted whole")
    languages = Wanted(arguments.src_lang, arguments.tgt_lang)
    return _read(arguments, arguments.source, languages, as_typed=not arguments.tool)


def _with_target_language(glossary: Glossary, arguments: Namespace) -> Glossary:
    """Candidates need none. TBX and UTX must name the languages of whatever terms they hold."""
    from ..formats.files import suffix
    from ..formats.languages import ASK_FOR_LANGUAGES, UNNAMED

    if glossary.tgt_lang in UNNAMED and not any(entry.tgt for entry in glossary.entries):
        glossary = replace(glossary, tgt_lang="")
    needs_languages = suffix(arguments.output or "") in (".tbx", ".utx")
    if needs_languages and {glossary.src_lang, glossary.tgt_lang} & set(UNNAMED):
        raise InputError(f"it does not name its languages; {ASK_FOR_LANGUAGES}", arguments.source)
    return glossary


def _mine(arguments: Namespace) -> Glossary:
    from ..formats.files import read_lines, suffix
    from ..formats.languages import Wanted
    from ..formats.tags import same
    from ..terms.extraction import mine_glossary
    from ..terms.model import TermModel

    model, encoding = TermModel.load(arguments.source), arguments.encoding
    src, tgt = model.settings.src_lang, model.settings.tgt_lang
    for flag, own in ((arguments.src_lang, src), (arguments.tgt_lang, tgt)):
        if flag and own and not same(flag, own):
            remedy = "write its glossary first, and then convert that"
            raise InputError(f"the model is {src}-{tgt}; {remedy}", arguments.source)
    stop = list(read_lines(arguments.stop_terms, encoding)) if arguments.stop_terms else []
    known = []
    if file := arguments.known_terms:
        is_glossary = bool(structured_format(file)) or suffix(file) in (".tsv", ".csv", ".xml")
        known = [] if is_glossary else list(read_lines(file, encoding))
        if is_glossary or any("\t" in line.strip() for line in known):
            known = [entry.src for entry in _read(arguments, file, Wanted.of(src, tgt)).entries]
    limits = {name: value for name in _FILTERS if (value := getattr(arguments, name)) is not None}
    return mine_glossary(model, stop_terms=stop, known_terms=known, **limits)
