"""Find the terms of each sentence pair, or without --tgt the constraints of each source."""

from argparse import ArgumentParser, Namespace

from . import options, sentences


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("model", type=options.Input, metavar="MODEL")
    sentences.add_arguments(parser, "jsonl", "fairseq", "wat", "conll")
    parser.add_argument(
        "--threshold",
        type=options.SHARE,
        metavar="P",
        help="the least confidence (default: the best for F1)",
    )
    parser.add_argument(
        "--source-only", action="store_true", help="ignore the target side of --corpus"
    )
    sentences.add_trust(parser)
    options.add_corpus(parser)
    options.add_machine(parser)


def run(arguments: Namespace) -> None:
    from dataclasses import replace

    from ..formats.languages import Wanted
    from ..formats.parallel import holds_both_sides
    from ..terms.extraction import extract, extract_from_source
    from ..terms.model import TermModel
    from . import inputs

    model = TermModel.load(arguments.model)
    settings = model.settings
    languages = Wanted(settings.src_lang, settings.tgt_lang)
    analysers = dict(zip(("src", "tgt"), settings.analysers))
    paired = (
        arguments.tgt or arguments.corpus or (arguments.src and holds_both_sides(arguments.src))
    )
    with options.machine(arguments) as (workers, cache):
        if paired and not arguments.source_only:
            pairs = inputs.open_corpus(arguments, languages).pairs
            found = extract(model, pairs, arguments.threshold, workers=workers, cache=cache)
        else:
            del analysers["tgt"]
            trust = sentences.trust(arguments)
            trust = (
                trust
                if arguments.threshold is None
                else replace(trust, confidence=arguments.threshold)
            )
            found = extract_from_source(
                model, inputs.open_source(arguments, languages), trust, workers=workers, cache=cache
            )
        sentences.write(arguments, found, analysers)
