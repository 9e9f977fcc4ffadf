"""Find term pairs in a parallel corpus and make machine translation use them.

Names are imported on first use, so that importing the package costs nothing.
"""

from importlib import import_module
from typing import Any

from .cache_folders import keep_kernels_somewhere

__version__ = "0.4.0"

keep_kernels_somewhere()

_HOMES = {
    "errors": "InputError",
    "workers": "Workers cluster",
    "corpus.cache": "Cache",
    "records": "Entry Glossary Sentence Term",
    "languages.language": "Language",
    "markup.segments": "Segment",
    "matching.matcher": "Matcher Rule",
    "formats.languages": "Wanted",
    "formats.memories.parallel": "read_corpus read_two_files",
    "formats.annotations.labelled": "read_labelled",
    "formats.glossaries.reading": "read_glossary",
    "formats.glossaries.writing": "write_glossary",
    "formats.glossaries.alternatives": "split_alternatives",
    "formats.glossaries.exports": "export_glossary",
    "terms.review": "with_review",
    "align.corpus": "SavedAligner align_corpus",
    "documents.aligning": "align_documents align_sentences",
    "matching.constraining": "constrain",
    "trust": "Trust",
    "matching.labelling": "label",
    "terms.settings": "HmmRecipe Settings",
    "terms.model": "TermModel",
    "terms.training": "train train_from_source",
    "terms.extraction": "extract extract_from_source mine_glossary",
    "terms.augmentation": "augment",
    "translation.lines": "translate",
    "translation.translator": "Translator",
    "translation.fixing.fixer": "Fixer",
    "translation.fixing.results": "Fixed",
    "translation.generation": "ConstrainedSearch",
    "translation.pretranslation": "pretranslate",
    "engines.fairseq.training": "Recipe train_translation_model",
    "scoring.terms": "score_terms",
    "scoring.alignments": "score_alignments",
    "scoring.translations": "TestSet score_translations",
    "checking.findings": "Finding",
    "checking.audit": "check",
    "missing.analysis": "missing_words",
    "report.page": "write_report",
}
_MODULES = {name: module for module, names in _HOMES.items() for name in names.split()}
__all__ = sorted(_MODULES)


def __getattr__(name: str) -> Any:
    if name not in _MODULES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f".{_MODULES[name]}", __name__), name)
