"""Find the terms of each sentence pair, or without --tgt the constraints of each source."""

from argparse import ArgumentParser, Namespace

from . import options, sentences


def add_arguments(parser: ArgumentParser) -> None:
    """The model, the text, and how sure a term must be."""
    parser.add_argument("model", type=options.Input, metavar="MODEL")
    sentences.add_arguments(parser, "jsonl", "fairseq", "wat", "conll")
    parser.add_argument(
        "--threshold",
        type=options.SHARE,
        metavar="P",
        help="the least confidence (default: the model's own)",
    )
    parser.add_argument(
        "--source-only", action="store_true", help="ignore the target side of --corpus"
    )
    sentences.add_trust(parser)
    options.add_corpus(parser)
    options.add_machine(parser)


def run(arguments: Namespace) -> None:
    """Write a record for each line."""
    from dataclasses import replace

    from ..formats.languages import Wanted
    from ..terms.extraction import extract, extract_from_source
    from ..terms.model import TermModel
    from . import inputs

    model = TermModel.load(arguments.model)
    settings = model.settings
    languages = Wanted.of(settings.src_lang, settings.tgt_lang)
    analysers = dict(zip(("src", "tgt"), settings.analysers))
    is_paired = not (arguments.source_only or inputs.is_source_only(arguments))
    with options.machine(arguments) as (workers, cache):
        if is_paired and settings.tgt_lang:
            pairs = inputs.open_corpus(arguments, languages).pairs
            found = extract(model, pairs, arguments.threshold, workers=workers, cache=cache)
        else:
            del analysers["tgt"]
            trust = options.trust(arguments)
            if arguments.threshold is not None:
                trust = replace(trust, confidence=arguments.threshold)
            lines = inputs.open_source(arguments, languages)
            found = extract_from_source(model, lines, trust, workers=workers, cache=cache)
        sentences.write(arguments, found, analysers)
