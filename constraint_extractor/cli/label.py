"""Make seed data: mark a glossary's pairs wherever both sides occur in a sentence pair."""

from argparse import ArgumentParser, Namespace

from . import options, sentences


def add_arguments(parser: ArgumentParser) -> None:
    options.add_glossary(parser, required=True)
    sentences.add_arguments(parser, "jsonl", "conll")
    options.add_corpus(parser)
    options.add_languages(parser)
    options.add_machine(parser)


def run(arguments: Namespace) -> None:
    from ..formats.glossary import read_glossary
    from ..formats.languages import Wanted
    from ..matching.labelling import label
    from . import inputs

    corpus = inputs.open_corpus(arguments)
    languages = Wanted(corpus.src_lang, corpus.tgt_lang)
    glossary = read_glossary(
        arguments.glossary, languages, arguments.glossary_encoding or arguments.encoding
    )
    analysers = inputs.analysers(arguments, glossary)
    with options.machine(arguments) as (workers, cache):
        found = label(glossary, corpus.pairs, analysers, workers=workers, cache=cache)
        sentences.write(arguments, found, dict(zip(("src", "tgt"), analysers)))
