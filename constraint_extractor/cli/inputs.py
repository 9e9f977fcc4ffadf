"""Opening what the shared options name."""

from argparse import Namespace
from collections.abc import Iterator
from dataclasses import replace

from ..errors import InputError
from ..formats.files import read_lines
from ..formats.glossary import read_glossary
from ..formats.languages import Wanted, looks_japanese
from ..formats.outputs import read_translations
from ..formats.parallel import Corpus, holds_both_sides, peek, read_corpus, read_two_files
from ..languages.analysers import default_analyser
from ..records import Glossary


def wanted(arguments: Namespace) -> Wanted:
    return Wanted(arguments.src_lang, arguments.tgt_lang)


def open_corpus(arguments: Namespace, languages: Wanted | None = None) -> Corpus:
    languages = languages or wanted(arguments)
    if arguments.src and arguments.tgt and not arguments.corpus:
        return read_two_files(arguments.src, arguments.tgt, languages, arguments.encoding)
    one = arguments.corpus or (arguments.src and holds_both_sides(arguments.src) and arguments.src)
    if not one or arguments.tgt or (arguments.corpus and arguments.src):
        raise InputError("give the text as --src and --tgt, or as --corpus")
    return read_corpus(one, languages, arguments.encoding, arguments.corpus_format)


def open_source(arguments: Namespace, languages: Wanted | None = None) -> Iterator[str]:
    """The source lines alone."""
    if arguments.src and not (arguments.corpus or arguments.tgt or holds_both_sides(arguments.src)):
        return read_lines(arguments.src, arguments.encoding)
    if not (arguments.src or arguments.corpus):
        raise InputError("give the source text as --src, or as --corpus")
    return (src for src, _ in open_corpus(arguments, languages).pairs)


def glossary_for(arguments: Namespace, lines: Iterator[str]) -> tuple[Glossary, Iterator[str]]:
    """The glossary, turned to fit the source text; and the lines, none of them used up."""
    head, lines = peek(lines)
    languages = replace(wanted(arguments), japanese_source=looks_japanese(head))
    return read_glossary(
        arguments.glossary, languages, arguments.glossary_encoding or arguments.encoding
    ), lines


def analyser(arguments: Namespace, side: str, language: str) -> str:
    return getattr(arguments, f"{side}_analyser") or default_analyser(language, arguments.tokenized)


def analysers(arguments: Namespace, corpus: Corpus | Glossary) -> tuple[str, str]:
    return analyser(arguments, "src", corpus.src_lang), analyser(arguments, "tgt", corpus.tgt_lang)


def read_systems(named: list[tuple[str, str]], encoding: str) -> dict[str, list[str]]:
    """A name that is given twice gets a number."""
    systems: dict[str, list[str]] = {}
    for k, (name, file) in enumerate(named, 1):
        systems[f"{name} ({k})" if name in systems else name] = read_translations(file, encoding)
    return systems
