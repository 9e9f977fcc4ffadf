"""Whole texts through t5-small and the Kyoto model: nothing is lost, or the result says so."""

import re

import pytest

from constraint_extractor import Entry, Glossary, Sentence, Term, Translator, check, constrain
from constraint_extractor.translation.results import Outcome


def translated(translator, source, *terms):
    forms = tuple(Term(*term.split("="), dictionary_form=True) for term in terms)
    (found,) = translator.translations([Sentence(source, None, forms)])
    assert found.outcome is Outcome.TRANSLATED, found.problem
    return found.texts[0]


@pytest.mark.parametrize(
    ("source", "wanted"),
    [
        ("Upload failed. Please try again.", r"^Upload .+\. Bitte .+\.$"),
        ("Quiet. Clean. No surprises.", r"^\w+\. Sauber\. Keine Überraschung(en)?\.$"),
        ("It was closed.The school is open.", r"geschlossen\. Die Schule"),
        ("The pool is 6 feet deep.", "6 Fuß"),
        ("Open the file.", "^Öffnen Sie die Datei.$"),
        ("Your order has been shipped 🎉", "^Ihre Bestellung .* 🎉$"),
        ("Łukasz Dvořák met Søren in São Paulo.", "^Łukasz Dvořák traf Søren in São Paulo.$"),
        ("Take 1,250 mg of α-tocopherol.", "1[ .]?250 mg α-"),
        (
            "{count, plural, one {You have # new message.} other {You have # new messages.}}",
            "^{count, plural, one {Sie haben # neue Nachricht.} other {Sie haben # neue Nachrichten.}}$",
        ),
        (
            "There {0,choice,0#are no files|1#is one file|1<are {0,number,integer} files}.",
            r"^Es gibt {0,choice,0#keine Dateien\|1#eine Datei\|1<{0,number,integer} Dateien}\.$",
        ),
        ("Click <button disabled>Save</button> now.", "<button disabled>Speichern</button>"),
        ("This is <color=red>important</color>.", "<color=red>wichtig</color>"),
        ("Click {1>Save<1} to continue.", "{1>Speichern<1}"),
        ("Do **not** remove the battery while the light is *red*.", r"\*\*nicht\*\*.*\*rot\*"),
        ("| Name | Size of the file |", r"^\| Name \| Größe der Datei \|$"),
        ("1. Close the door.", r"^1\. Schließ"),
        ("Name\tSize\tOwner", "^Name\tGröße\t[^\t]+$"),
        ("Save && Exit", r"^Speichern && \w+$"),
        (
            "DO NOT OPEN THE DOOR WHILE THE MACHINE IS RUNNING",
            "^ÖFFNEN SIE DIE TÜR NICHT[^a-z]*LÄUFT",
        ),
        (
            "Are you sure that you want to delete the\nOpenStack project?",
            r"(?s)^Sind .*\n.*löschen \w+\?$",
        ),
    ],
)
def test_into_german(t5, source, wanted):
    assert re.search(wanted, translated(t5("de"), source))


@pytest.mark.parametrize(
    "part",
    [
        *("{ $user }", "%field%", "%#@photos@", "{größe}", "<%= name %>", "--help", "<%s>"),
        *("files/my%20report.pdf", r"C:\Program Files\Acme\tools", "[[Main Page]]", "@@door@@"),
        '<span translate="no">Green Garden</span>',
    ],
)
def test_what_is_no_word_is_kept(t5, part):
    text = translated(t5("de"), f"Please look at {part} before you close the window.")
    assert text.count(part) == 1 and "Fenster" in text


@pytest.mark.parametrize(
    ("source", "wanted"),
    [
        ("For children aged ≥ 6 years: 50 µg/kg once a day.", "≥ 6 ans.*50 µg/kg"),
        ("Take ½ tablet", "½ comprimé$"),
        ("The count was 100 × 10⁹/L.", "100 × 10⁹/L"),
        ("It costs ¥800,000.", "¥800 000"),
        ("For patients < 20 kg the dose is lower.", "< 20 kg"),
        ("Christmas is on Monday.", "^Noël "),
        ("In late 2019, the WHO assigned the codes.", "^(À la fin|Fin) "),
        ("The installation of {0} has failed.", r"^L’installation de \{0}"),
        ("The installation of {0} didn''t work.", r"^L''installation de \{0} n''a"),
        (
            "{n, plural, one {One file was deleted.} other {# files were deleted.}}",
            "^{n, plural, one {# fichier a .*} many {# fichiers ont .*} other {# fichiers ont .*}}$",
        ),
    ],
)
def test_into_french(t5, source, wanted):
    assert re.search(wanted, translated(t5("fr"), source))


@pytest.mark.parametrize(
    ("language", "source", "terms", "wanted"),
    [
        (
            "de",
            "The dashboard provides GUI support for routers. For example, the tenant has a network.",
            ["tenant=Mandant"],
            "^Das Dashboard .* Mandant ",
        ),
        (
            "de",
            "The password must not contain this term.",
            ["password=Kennwort", "term=Wort"],
            r"^Das Kennwort .* Wort\b",
        ),
        ("de", "Invoices", ["invoice=Faktura"], "^Fakturen$"),
        (
            "fr",
            "The directors of the corporation shall send a notice to the corporation.",
            ["corporation=organisme"],
            "de l.organisme .* à l.organisme",
        ),
    ],
)
def test_each_occurrence_has_its_own_words(t5, language, source, terms, wanted):
    text = translated(t5(language), source, *terms)
    assert re.search(wanted, text)
    glossary = Glossary("en", language, [Entry(*term.split("=")) for term in terms])
    assert check(glossary, [(source, text)]) == []


@pytest.mark.parametrize(
    ("source", "entry", "is_found"),
    [
        ("The public accountant may call a meeting.", Entry("call", "option d'achat"), False),
        ("Call the broker.", Entry("call", "option d'achat"), False),
        ("The bank must file a return.", Entry("file", "fichier"), False),
        ("It applies to a meeting called by them.", Entry("call", "option d'achat"), False),
        ("The broker sold a call.", Entry("call", "option d'achat"), True),
        ("The accountant may call a meeting.", Entry("call", "convoquer"), True),
        ("You can connect a device.", Entry("connect", "se connecter"), True),
    ],
)
def test_a_noun_s_row_does_not_take_a_verb(source, entry, is_found):
    (sentence,) = constrain(Glossary("en", "fr", [entry]), [source])
    assert bool(sentence.terms) == is_found


def test_a_long_provision_is_translated_to_its_end(t5):
    source = (
        "A bank that has received a notice from the Superintendent shall, within the period that is "
        "stated in the notice, send a copy of the notice to each of its directors, to its auditor and "
        "to every shareholder who has asked in writing to receive such copies, and it shall keep a "
        "record of the names and addresses of all the persons to whom a copy was sent, together with "
        "the date on which each copy was sent, unless the Minister has informed the bank that the "
        "notice is confidential and must be kept in the library."
    )
    assert translated(t5("fr"), source).endswith("bibliothèque.")


def test_many_sentences_with_one_tag(t5):
    text = translated(t5("de"), "<b>Stop</b> here. " + "The door is open. " * 299 + "Thank you.")
    assert text.count("Die Tür ist offen.") == 299 and text.count("<b>") == 1


def test_the_model_s_own_output_is_the_baseline(t5):
    own = t5("de", "--no-split", "--no-check")
    assert own.translate("Open the file.") == "ffnen Sie die Datei."
    assert "Sauber" not in own.translate("Quiet. Clean. No surprises.")


@pytest.fixture(scope="module")
def kyoto(shared):
    pytest.importorskip("fairseq")
    glossary = shared / "data" / "dictionary-terms" / "kyoto-30.csv"
    return Translator(shared / "models" / "kyoto-plain", "--glossary", glossary)


@pytest.mark.parametrize(
    ("source", "wanted"),
    [
        ("京都には多くの寺院がある。", "^There are many temples in Kyoto.$"),
        ("1002年に宝満院を創建した。", " founded "),
        ("彼は20歳で出家した。", "^He took the tonsure at the age of 20.$"),
        ("玄昉は奈良時代の法相宗の僧。", " monk of "),
        ("%sは京都の寺院である。", "^%s is a temple (in|of) Kyoto"),
        ("<b>金閣寺</b>は京都にある。", "^<b>Kinkaku-ji( Temple)?</b>"),
        ("電話番号は075-551-1234である。", " is 075-551-1234.$"),
        (
            "この寺は京都にある。1397年に建てられた。1950年に焼失した。1955年に再建された。1994年に世界遺産に登録された。",
            r"Kyoto\. .*1397\. .*1950\. .*1955\. .*1994",
        ),
        ("参拝者は244,890人であった。", " 244,890"),
        ("参拝者は3万人であった。", " 30,000"),
        ("高さは約５．５ｍである。", r" 5\.5 ?m"),
        (
            "<ruby>本堂<rt>ほんどう</rt></ruby>は国宝である。",
            "^The main hall is a national treasure.$",
        ),
    ],
)
def test_from_japanese(kyoto, source, wanted):
    assert re.search(wanted, translated(kyoto, source))


@pytest.mark.parametrize(
    ("source", "given"),
    [
        ("彼女は寺院を建てたとも言われる。", "It is also said that she became a priest."),
        (
            "本能寺の変で国は乱れた。",
            "After the Honnoji Incident the whole country was in disorder.",
        ),
    ],
)
def test_a_term_replaces_no_word_that_does_not_translate_it(kyoto, source, given):
    (fixed,) = kyoto.fix_all([(source, given)])
    assert fixed.text == given and fixed.problem


@pytest.mark.parametrize(
    ("language", "source", "term", "given", "wanted"),
    [
        (
            "de",
            "Select the page type.",
            "type=Art",
            "Wählen Sie den Seitentyp.",
            "Wählen Sie die Seitenart.",
        ),
        (
            "de",
            "Lock a release that is old. Then wait %d days.",
            "release=Release",
            "Sperren Sie eine <b>Freigabe</b>, die alt ist. Warten Sie dann %d Tage.",
            "Sperren Sie ein <b>Release</b>, das alt ist. Warten Sie dann %d Tage.",
        ),
        (
            "de",
            "Data providers and data products are shown.",
            "data provider=Datenprovider",
            "Datenanbieter und Datenprodukte werden angezeigt.",
            "Datenprovider und Datenprodukte werden angezeigt.",
        ),
        (
            "de",
            "Create a file.",
            "create=anlegen",
            "Erstellen Sie eine Datei.",
            "Legen Sie eine Datei an.",
        ),
        (
            "de",
            "Create a file.",
            "create=erstellen",
            "Legen Sie eine Datei an.",
            "Erstellen Sie eine Datei.",
        ),
        (
            "fr",
            "The request is deleted.",
            "request=ordre",
            "La demande est supprimée.",
            "L'ordre est supprimé.",
        ),
        (
            "fr",
            "The difference between the total revenue and the total cost.",
            "revenue=produit",
            "La différence entre le total du chiffre d'affaires et le coût total.",
            "La différence entre le total du produit et le coût total.",
        ),
        (
            "de",
            "Assign the collectors to the purposes.",
            "collector=Datensammler",
            "Ordnen Sie die Datenkollektoren den Zwecken zu.",
            "Ordnen Sie die Datensammler den Zwecken zu.",
        ),
        ("de", "Open the valve and wait.", "valve=Ventil", "Warten Sie.", "Warten Sie."),
    ],
)
def test_fixing(t5, language, source, term, given, wanted):
    sentence = Sentence(source, None, (Term(*term.split("="), dictionary_form=True),))
    (fixed,) = t5(language).fix_all([(sentence, given)])
    assert fixed.text == wanted and bool(fixed.problem) == (given == wanted)


def test_fixing_with_a_term_whose_source_is_not_given(t5):
    line = 'Please delete the old folder today.\t{"term": "Verzeichnis"}'
    (fixed,) = t5("de").fix_all([(line, "Bitte löschen Sie heute den alten Ordner.")])
    assert fixed.text == "Bitte löschen Sie heute das alte Verzeichnis."
