"""Opening what the shared options name."""

from argparse import Namespace
from collections.abc import Callable, Iterator
from dataclasses import replace

from ..errors import InputError
from ..formats.annotations.outputs import read_translations
from ..formats.files import peek, read_lines
from ..formats.glossaries.reading import read_glossary
from ..formats.languages import ASK_FOR_LANGUAGES, SAMPLED, UNNAMED, Wanted
from ..formats.memories.parallel import (
    Corpus,
    holds_both_sides,
    read_corpus,
    read_source_text,
    read_two_files,
)
from ..languages.analysers import checking_analyser, default_analyser
from ..records import Glossary
from ..trust import Trust


def wanted(arguments: Namespace) -> Wanted:
    """The languages that the flags name."""
    return Wanted(arguments.src_lang, arguments.tgt_lang)


def is_source_only(arguments: Namespace) -> bool:
    """Whether the text is given as one file of source lines."""
    has_target = arguments.corpus or arguments.tgt
    return bool(arguments.src) and not has_target and not holds_both_sides(arguments.src)


def open_corpus(arguments: Namespace, languages: Wanted | None = None) -> Corpus:
    """The parallel text, in `languages` or else in those of the flags."""
    languages = languages or wanted(arguments)
    if arguments.src and arguments.tgt and not arguments.corpus:
        return read_two_files(arguments.src, arguments.tgt, languages, arguments.encoding)
    paths = arguments.corpus or arguments.src
    if (
        not paths
        or arguments.tgt
        or is_source_only(arguments)
        or (arguments.corpus and arguments.src)
    ):
        raise InputError("give the text as --src and --tgt, or as --corpus")
    return read_corpus(paths, languages, arguments.encoding, arguments.corpus_format)


def open_source_text(arguments: Namespace) -> Corpus:
    """`--src` alone, as a corpus whose targets are empty."""
    return read_source_text(arguments.src, wanted(arguments), arguments.encoding)


def open_source(arguments: Namespace, languages: Wanted | None = None) -> Iterator[str]:
    """The source lines alone."""
    if is_source_only(arguments):
        return read_lines(arguments.src, arguments.encoding)
    if not (arguments.src or arguments.corpus):
        raise InputError("give the source text as --src, or as --corpus")
    return (src for src, _ in open_corpus(arguments, languages).pairs)


def open_glossary(
    arguments: Namespace, languages: Wanted | None = None, trust: Trust | None = None
) -> Glossary:
    """Every `--glossary` as one, in `languages` or else in those of the flags."""
    encoding = arguments.glossary_encoding or arguments.encoding
    languages, columns = languages or wanted(arguments), arguments.glossary_columns
    return read_glossary(arguments.glossary, languages, encoding, trust, columns=columns)


def glossary_for(
    arguments: Namespace, lines: Iterator[str], trust: Trust | None = None
) -> tuple[Glossary, Iterator[str]]:
    """The glossary, turned to fit the source text; and the lines, none of them used up."""
    head, lines = peek(lines, SAMPLED)
    return open_glossary(arguments, replace(wanted(arguments), sample=tuple(head)), trust), lines


def source_and_glossary(
    arguments: Namespace, trust: Trust | None = None
) -> tuple[Iterator[str], Glossary]:
    """The source lines, and the glossary in their direction. Either may name the languages."""
    if is_source_only(arguments) or not (arguments.src or arguments.corpus):
        glossary, lines = glossary_for(arguments, open_source(arguments), trust)
        return lines, glossary
    corpus, glossary = corpus_and_glossary(arguments, trust)
    return (src for src, _ in corpus.pairs), glossary


def corpus_and_glossary(
    arguments: Namespace, trust: Trust | None = None
) -> tuple[Corpus, Glossary]:
    """The parallel text, and the glossary in its direction. Either may name the languages."""
    corpus = open_corpus(arguments)
    languages = replace(Wanted.of(corpus.src_lang, corpus.tgt_lang), sample=corpus.sample)
    glossary = open_glossary(arguments, languages, trust)
    return replace(corpus, src_lang=glossary.src_lang, tgt_lang=glossary.tgt_lang), glossary


def analyser(
    arguments: Namespace, side: str, language: str, default: Callable[..., str] = default_analyser
) -> str:
    """The name of the analyser for "src" or "tgt". A language that nothing names is asked for."""
    if named := getattr(arguments, f"{side}_analyser"):
        return named
    if language in UNNAMED and not arguments.tokenized:
        cause = "the text is not Japanese and English, and no file names its languages"
        raise InputError(f"{cause}; {ASK_FOR_LANGUAGES}")
    return default(language, arguments.tokenized)


def analysers(arguments: Namespace, corpus: Corpus | Glossary) -> tuple[str, str]:
    """The names of the source's analyser and the target's."""
    return analyser(arguments, "src", corpus.src_lang), analyser(arguments, "tgt", corpus.tgt_lang)


def text_to_check(
    arguments: Namespace, trust: Trust
) -> tuple[Corpus, Glossary | None, tuple[str, str]]:
    """The parallel text, the glossary if one is given, and the analysers."""
    glossary = None
    if arguments.glossary:
        corpus, glossary = corpus_and_glossary(arguments, trust)
    else:
        corpus = open_corpus(arguments)
    src = analyser(arguments, "src", corpus.src_lang, checking_analyser)
    return corpus, glossary, (src, analyser(arguments, "tgt", corpus.tgt_lang, checking_analyser))


def read_systems(named: list[tuple[str, str]], encoding: str) -> dict[str, list[str]]:
    """Each system's translations. A name that is given twice gets a number."""
    systems: dict[str, list[str]] = {}
    for k, (name, file) in enumerate(named, 1):
        systems[f"{name} ({k})" if name in systems else name] = read_translations(file, encoding)
    return systems
