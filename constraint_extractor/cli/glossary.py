"""Write the glossary that a model mined from its corpus: TSV, CSV, XLSX, TBX or UTX."""

from argparse import ArgumentParser, Namespace

from . import options


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("model", type=options.Input, metavar="MODEL")
    options.add_output(parser)
    parser.add_argument(
        "--min-frequency",
        type=options.POSITIVE,
        default=2,
        metavar="N",
        help="default: %(default)s",
    )
    parser.add_argument("--min-confidence", type=options.SHARE, default=0.0, metavar="P")
    parser.add_argument(
        "--min-share",
        type=options.SHARE,
        default=0.05,
        metavar="P",
        help="of a term's finds, for a translation (default: %(default)s)",
    )
    parser.add_argument(
        "--min-length",
        type=options.POSITIVE,
        default=1,
        metavar="N",
        help="of the source term, in characters",
    )
    parser.add_argument("--max-length", type=options.POSITIVE, metavar="N")
    parser.add_argument(
        "--stop-terms",
        type=options.Input,
        metavar="FILE",
        help="leave out pairs with one of these, one a line, on either side",
    )
    parser.add_argument(
        "--known-terms",
        type=options.Input,
        metavar="FILE",
        help="leave out the source terms of this glossary or list",
    )
    parser.add_argument("--tbx-version", type=int, choices=(2, 3), default=2)
    options.add_encoding(parser)


def run(arguments: Namespace) -> None:
    from ..formats.files import read_lines, suffix
    from ..formats.glossary import SUFFIXES, check_suffix, read_glossary, write_glossary
    from ..formats.languages import Wanted
    from ..terms.extraction import mine_glossary
    from ..terms.model import TermModel

    check_suffix(arguments.output)
    model, encoding = TermModel.load(arguments.model), arguments.encoding
    stop = list(read_lines(arguments.stop_terms, encoding)) if arguments.stop_terms else []
    known = []
    if file := arguments.known_terms:
        known = [] if suffix(file) in SUFFIXES else list(read_lines(file, encoding))
        if suffix(file) in SUFFIXES or any("\t" in line.strip() for line in known):
            languages = Wanted(model.settings.src_lang, model.settings.tgt_lang)
            known = [entry.src for entry in read_glossary(file, languages, encoding).entries]
    names = "min_frequency", "min_confidence", "min_share", "min_length", "max_length"
    glossary = mine_glossary(
        model, stop_terms=stop, known_terms=known, **{n: getattr(arguments, n) for n in names}
    )
    write_glossary(arguments.output, glossary, arguments.tbx_version)
