import pytest

from constraint_extractor import Language
from constraint_extractor.languages.agreement import clashes, with_elision
from constraint_extractor.matching.forms import accepted_forms, plural_forms


@pytest.mark.parametrize(
    ("code", "wrong", "right"),
    [
        (
            "de",
            "den Schaltfläche|das Dichtung|eine Speicher|zur Vertrag",
            "die Schaltfläche|den Kunden|das Ende|den Dichtungen|die Speicher|eine Kamera|ein Kunde",
        ),
        (
            "fr",
            "le capitaux propres|les titre|une parts sociales|l dirigeant|de action",
            "les capitaux propres|un avis|le prix|des titres|de parts|l action|le héros|l SMS",
        ),
    ],
)
def test_articles(code, wrong, right):
    phrases = [*wrong.split("|"), *right.split("|")]
    assert [p for p in phrases if clashes(*p.split(" ", 1), Language.of(code))] == wrong.split("|")


def test_a_noun_and_its_adjective_have_one_number():
    forms = accepted_forms("personne morale", Language.of("fr"))
    assert "personnes morales" in forms and not {"personnes morale", "personne morales"} & set(
        forms
    )
    assert "titres de créance" in accepted_forms("titre de créance", Language.of("fr"))


@pytest.mark.parametrize(
    ("code", "verb", "participle"),
    [("fr", "envoyer", "envoyées"), ("fr", "émettre", "émise"), ("pt", "enviar", "enviadas")],
)
def test_a_participle_that_agrees_is_a_form_of_its_verb(code, verb, participle):
    language = Language.of(code)
    assert participle in language.forms(verb)
    assert verb in language.morphology.bases(participle, "", participle)


@pytest.mark.parametrize(
    ("text", "term", "mended"),
    [
        ("le suivi de l'grippe", "grippe", ["le suivi de le grippe", "le suivi de la grippe"]),
        ("La action d’une banque", "action", ["L’action d’une banque"]),
        ("un lot d'parts", "parts", ["un lot de parts"]),
        ("le héros", "héros", ["le héros"]),
    ],
)
def test_elision_follows_the_term(text, term, mended):
    assert with_elision(text, [term], Language.of("fr")) == mended


def test_a_french_phrase_takes_its_plural_on_its_first_word():
    forms = plural_forms("titre de créance", Language.of("fr"))
    assert forms[0] == "titres de créance" and "titre de créances" not in forms
