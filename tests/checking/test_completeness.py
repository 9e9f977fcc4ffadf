import pytest

from constraint_extractor import Language
from constraint_extractor.checking.completeness import doubt_about, doubt_about_repair

LONG = "Close the valve before you open the cover, and wait until the pump has come to a stop."


@pytest.mark.parametrize(
    ("src", "tgt", "doubt"),
    [
        (LONG, "Schließen Sie das Ventil.", "much shorter"),
        (
            LONG,
            "Schließen Sie das Ventil, bevor Sie die Abdeckung öffnen, und warten",
            "mid-sentence",
        ),
        (
            LONG,
            "Schließen Sie das Ventil, and wait until the pump has come to a stop.",
            "not translated",
        ),
        ("Close the valve.", "In German, the text can be translated as follows:", "introduces"),
        ("Close the valve", "Here is the translation:", "introduces"),
        (
            "Close it.",
            "Schließen Sie es, wenn Sie möchten, denn das ist sehr zu empfehlen, sagt er.",
            "much longer",
        ),
        (LONG, "Schließen Sie " + "das Ventil vor " * 5 + "dem Öffnen.", "repeats"),
        ("Note: close it.", "Here is the translation:", "introduces"),
        ("Close it.", "...", "no words"),
        ("Close the valve.", "Ventil schließen", ""),
        ("Name:", "Name:", ""),
        (
            "Ask the Centers for Disease Control and Prevention.",
            "Fragen Sie die Centers for Disease Control and Prevention.",
            "",
        ),
    ],
)
def test_doubts(src, tgt, doubt):
    found = doubt_about(src, tgt, (Language.of("en"), Language.of("de")))
    assert doubt in found and bool(doubt) == bool(found)


def test_lengths_are_compared_across_scripts():
    languages = Language.of("ja"), Language.of("en")
    source = "弁を閉じてから蓋を開け、ポンプが完全に停止するまで待ってください。"
    assert not doubt_about(source, LONG, languages) and doubt_about(source, "Close it.", languages)


def test_a_repair_may_not_add_a_sentence_or_an_ending():
    draft = "Le syndic doit démissionner."
    assert doubt_about_repair(draft, "Le syndic doit démissionner. Le fiduciaire est absent.")
    assert doubt_about_repair(draft, "Le syndic doit démissionner, sans le fiduciaire.")
    assert not doubt_about_repair(draft, "Le fiduciaire, M. Roy, doit démissionner.")
