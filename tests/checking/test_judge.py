"""`check` and `score` agree on terms, since they ask one judge."""

import pytest

from constraint_extractor import Entry, Glossary, check, score_translations

ENTRIES = [
    Entry("password", "Kennwort"),
    Entry("term", "Wort"),
    Entry("valve", "Ventil"),
    Entry("pump", "Pumpe"),
]
GLOSSARY = Glossary("en", "de", ENTRIES)


@pytest.mark.parametrize(
    ("src", "tgt", "messages", "accuracy"),
    [
        (
            "The password has this term.",
            "Das Kennwort hat diesen Begriff.",
            ["'term' should be 'Wort'"],
            50,
        ),
        ("The password has this term.", "Das Kennwort hat dieses Wort.", [], 100),
        (
            "A valve and a valve.",
            "Ein Ventil und ein Hahn.",
            ["'valve' should be 'Ventil' each of the 2 times"],
            50,
        ),
        ("The pump valve.", "Das Pumpenventil.", [], 100),
    ],
)
def test_each_occurrence_needs_words_of_its_own(src, tgt, messages, accuracy):
    assert [finding.message for finding in check(GLOSSARY, [(src, tgt)])] == messages
    scores = score_translations(
        {"": [tgt]}, [], "de", glossary=GLOSSARY, sources=[src], metrics=["term_accuracy"]
    )
    assert scores[""]["term_accuracy"].score == accuracy


@pytest.mark.parametrize(
    ("tgt", "is_right"),
    [
        ("Le lavage des mains compte : le lavage des mains au savon.", True),
        ("Le lavage des mains compte : utilisez du savon.", False),
    ],
)
def test_a_phrase_that_is_not_needed_does_not_hide_a_term(tgt, is_right):
    entries = [Entry("hand washing", "lavage des mains"), Entry("hand", "main")]
    pair = ("Hand washing matters: clean your hands with soap.", tgt)
    assert (check(Glossary("en", "fr", entries), [pair]) == []) == is_right
