"""Reading the test set that `score translations` and `report` are given."""

from argparse import Namespace
from collections.abc import Sequence
from dataclasses import replace

from ..errors import InputError
from ..formats.annotations.labelled import read_constraints
from ..formats.annotations.outputs import read_translations
from ..formats.files import read_lines
from ..formats.languages import ASK_FOR_LANGUAGES, DEFAULT_PAIR, SAMPLED, UNNAMED, Wanted
from ..formats.memories.parallel import holds_both_sides, read_corpus
from ..languages.language import Language
from ..languages.scripts import OTHER, guess
from ..records import Sentence
from ..scoring.translations import TestSet
from . import inputs, options


def read_test_set(arguments: Namespace) -> TestSet:
    """All that the flags give. The languages are the flags', the files' or else the text's."""
    encoding, wanted = arguments.encoding, inputs.wanted(arguments)
    references = [list(read_lines(file, encoding)) for file in arguments.ref or ()]
    sources = None
    if memory := _memory(arguments):
        corpus = read_corpus(memory, wanted, encoding)
        wanted, pairs = Wanted.of(corpus.src_lang, corpus.tgt_lang), list(corpus.pairs)
        sources, targets = [src for src, _ in pairs], [tgt for _, tgt in pairs]
        if any(targets):
            references.insert(0, targets)
    elif arguments.src:
        sources = list(read_lines(arguments.src, encoding))
    terms = read_constraints(arguments.terms, encoding) if arguments.terms else None
    if sources is None and terms and terms[0].src is not None:
        sources = [sentence.src or "" for sentence in terms]
    systems = _read_systems(arguments.hyp, wanted, encoding)

    trust = options.trust(arguments)
    glossary, analysers = None, ("", arguments.tgt_analyser or "")
    if arguments.glossary:
        if sources is None:
            raise InputError("--glossary needs the source text; give --src")
        glossary = inputs.open_glossary(
            arguments, replace(wanted, sample=tuple(sources[:SAMPLED])), trust
        )
        analysers = inputs.analyser(arguments, "src", glossary.src_lang), analysers[1]
    named = wanted.tgt or (glossary and Wanted.of(None, glossary.tgt_lang).tgt)
    language = named or _guess_language([*references, *systems.values(), []][0])
    inflects = glossary is not None or _has_dictionary_forms(terms or ())
    if inflects and not (named or language in DEFAULT_PAIR or arguments.tokenized):
        raise InputError(f"the terms' forms depend on the language; {ASK_FOR_LANGUAGES}")
    if arguments.tokenized and not analysers[1]:
        analysers = analysers[0], Language.of(language).tokenized_analyser
    documents = list(read_lines(arguments.documents, encoding)) if arguments.documents else None
    given = systems, references, language, sources, terms, glossary
    return TestSet(*given, arguments.tokenized, documents, analysers, trust=trust)


def _memory(arguments: Namespace) -> list[str]:
    """The files that hold both the source and a reference."""
    if arguments.corpus and arguments.src:
        raise InputError("give the source text as --src or in --corpus, not both")
    if arguments.src and holds_both_sides(arguments.src):
        return [arguments.src]
    return arguments.corpus or []


def _read_systems(
    named: list[tuple[str, str]], wanted: Wanted, encoding: str
) -> dict[str, list[str]]:
    """Each system's lines, or the targets of its XLIFF or PO. A repeated name gets a number."""
    systems: dict[str, list[str]] = {}
    for number, (name, file) in enumerate(named, 1):
        if holds_both_sides(file):
            corpus = read_corpus(file, wanted, encoding, keep_copies=True, keep_machine_output=True)
            lines = [tgt for _, tgt in corpus.pairs]
        else:
            lines = read_translations(file, encoding)
        systems[f"{name} ({number})" if name in systems else name] = lines
    return systems


def _guess_language(lines: Sequence[str]) -> str:
    """Enough to choose a tokeniser by, which every signature then shows."""
    guessed = guess(lines[:SAMPLED])
    return UNNAMED[1] if guessed == OTHER else guessed or DEFAULT_PAIR[1]


def _has_dictionary_forms(sentences: Sequence[Sentence]) -> bool:
    return any(s.banned_forms or any(t.dictionary_form for t in s.terms) for s in sentences)
