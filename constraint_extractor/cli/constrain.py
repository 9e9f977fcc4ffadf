"""Spot a glossary's terms in source text, and write each sentence's constraints."""

from argparse import ArgumentParser, Namespace

from . import options, sentences


def add_arguments(parser: ArgumentParser) -> None:
    """The command's options."""
    options.add_glossary(parser, required=True)
    sentences.add_arguments(parser, "fairseq", "jsonl", "wat")
    sentences.add_trust(parser)
    options.add_corpus(parser)
    options.add_languages(parser)
    options.add_machine(parser)


def run(arguments: Namespace) -> None:
    """Write each source line with its terms and bans."""
    from ..matching.constraining import constrain
    from . import inputs

    trust = options.trust(arguments)
    lines, glossary = inputs.source_and_glossary(arguments, trust)
    analyser = inputs.analyser(arguments, "src", glossary.src_lang)
    with options.machine(arguments) as (workers, cache):
        found = constrain(glossary, lines, analyser, trust, workers=workers, cache=cache)
        sentences.write(arguments, found, {"src": analyser})
