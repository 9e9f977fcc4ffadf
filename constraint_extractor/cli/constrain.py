"""Spot a glossary's terms in source text, and write each sentence's constraints."""

from argparse import ArgumentParser, Namespace

from . import options, sentences


def add_arguments(parser: ArgumentParser) -> None:
    options.add_glossary(parser, required=True)
    sentences.add_arguments(parser, "fairseq", "jsonl", "wat")
    sentences.add_trust(parser)
    options.add_corpus(parser)
    options.add_languages(parser)
    options.add_machine(parser)


def run(arguments: Namespace) -> None:
    from ..matching.constraining import constrain
    from . import inputs

    glossary, lines = inputs.glossary_for(arguments, inputs.open_source(arguments))
    analyser = inputs.analyser(arguments, "src", glossary.src_lang)
    with options.machine(arguments) as (workers, cache):
        found = constrain(
            glossary, lines, analyser, sentences.trust(arguments), workers=workers, cache=cache
        )
        sentences.write(arguments, found, {"src": analyser})
