"""Make seed data: mark a glossary's pairs wherever both sides occur in a sentence pair."""

from argparse import ArgumentParser, Namespace

from . import options, sentences


def add_arguments(parser: ArgumentParser) -> None:
    """The command's options."""
    options.add_glossary(parser, required=True)
    sentences.add_arguments(parser, "jsonl", "conll")
    options.add_corpus(parser)
    options.add_languages(parser)
    options.add_machine(parser)


def run(arguments: Namespace) -> None:
    """Write each pair with its terms."""
    from ..matching.labelling import label
    from . import inputs

    corpus, glossary = inputs.corpus_and_glossary(arguments)
    analysers = inputs.analysers(arguments, corpus)
    with options.machine(arguments) as (workers, cache):
        found = label(glossary, corpus.pairs, analysers, workers=workers, cache=cache)
        sentences.write(arguments, found, dict(zip(("src", "tgt"), analysers)))
