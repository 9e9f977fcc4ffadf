"""Reading the test set that `score translations` and `report` are given."""

from argparse import Namespace

from ..errors import InputError
from ..formats.files import in_step, read_lines
from ..formats.labelled import read_constraints
from ..formats.languages import looks_japanese
from ..formats.parallel import read_corpus
from ..records import Glossary
from ..scoring.terminology import GlossaryUse
from ..scoring.translations import TestSet
from . import inputs


def read_test_set(arguments: Namespace) -> tuple[TestSet, Glossary | None]:
    def lines(file: str | None) -> list[str] | None:
        return list(read_lines(file, arguments.encoding)) if file else None

    sources, references = lines(arguments.src), [lines(file) or [] for file in arguments.ref or ()]
    if arguments.corpus:
        pairs = list(
            read_corpus(arguments.corpus, inputs.wanted(arguments), arguments.encoding).pairs
        )
        sources, references = [src for src, _ in pairs], [[tgt for _, tgt in pairs], *references]
    if not references:
        raise InputError("give the reference translations with --ref or --corpus")
    terms = read_constraints(arguments.terms, arguments.encoding) if arguments.terms else None
    if sources is None and terms and terms[0].src is not None:
        sources = [sentence.src or "" for sentence in terms]
    glossary, use, documents = None, None, lines(arguments.documents)
    columns = (
        ("the reference", references[0]),
        ("the source", sources),
        (arguments.documents, documents),
    )
    list(in_step(*((name, column) for name, column in columns if column is not None)))
    if arguments.glossary:
        if sources is None:
            raise InputError("--glossary needs the source text; give --src")
        glossary, _ = inputs.glossary_for(arguments, iter(sources))
        use = GlossaryUse(
            glossary, inputs.analyser(arguments, "src", glossary.src_lang), sources, documents
        )
    language = arguments.tgt_lang or ("ja" if looks_japanese(references[0][:200]) else "en")
    systems = inputs.read_systems(arguments.hyp, arguments.encoding)
    return TestSet(
        systems, references, language, sources, terms, use, arguments.tokenized
    ), glossary
