from collections import Counter

import pytest

from constraint_extractor import Language, augment
from constraint_extractor.matching.matcher import holds


@pytest.mark.parametrize("with_model", [False, True])
def test_augment(run, sample, model, with_model):
    flags = [*sample.train, *["--model", model] * with_model]
    lines = run("augment", *flags)
    rows = list(zip(sample.sentences[:900], (line.split(" ‖ ") for line in lines), strict=True))
    assert all(fields[0] == sentence.src for sentence, fields in rows)
    phrases = [(s.tgt, phrase) for s, fields in rows[:200] for phrase in fields[1:]]
    english = Language.of("en")
    assert sum(
        phrase in text or holds(text, phrase, english) for text, phrase in phrases
    ) > 0.97 * len(phrases)
    assert 0.25 < sum(len(fields) == 1 for _, fields in rows) / 900 < 0.35
    assert (sum(s.terms[0].tgt in fields for s, fields in rows) > 200) == with_model
    assert lines == run("augment", *flags) != run("augment", *flags, "--random-seed", 1)


def test_phrases_come_mostly_in_dictionary_form_and_rare_words_more_often():
    pairs = [("x", f"The monks founded the hall {k}z.") for k in range(1000)]
    phrases = Counter(line.split(" ‖ ")[1] for line in augment(pairs, bare_share=0))
    assert phrases["monk"] > phrases["monks"] > 0 and phrases["found"] > phrases["founded"] > 0
    rare = sum(count for phrase, count in phrases.items() if phrase.endswith("z"))
    assert rare > 3 * phrases["hall"]
