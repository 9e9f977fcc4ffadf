import pickle

import pytest

from constraint_extractor import InputError
from constraint_extractor.corpus.analysed import Analysed
from constraint_extractor.languages.analysers import default_analyser, load_analyser
from constraint_extractor.languages.language import Language
from constraint_extractor.languages.scripts import OTHER, guess
from constraint_extractor.languages.tokens import FIRST_FUNCTION_CLASS, universal_class
from constraint_extractor.matching.matcher import holds


@pytest.mark.parametrize(
    ("tag", "code", "has_spaces"),
    [
        ("ja-JP", "ja", False),
        ("JA_jp", "ja", False),
        ("ja_XX", "ja", False),
        ("Japanese (Japan)", "ja", False),
        ("zho_Hans", "zh", False),
        ("tha_Thai", "th", False),
        ("kor_Hang", "ko", True),
        ("sr@latin", "sr", True),
        ("id", "id", True),
        ("src", "src", True),
    ],
)
def test_tags(tag, code, has_spaces):
    language = Language.of(tag)
    assert (language.code, language.has_spaces) == (code, has_spaces)
    assert pickle.loads(pickle.dumps(language)) is language


def test_only_languages_are_named():
    assert all(map(Language.named, ["id", "en_US", "日本語", "German", "zho_Hant", "eng"]))
    assert not any(map(Language.named, ["src", "tgt", "pos", "term", "status", "xx", ""]))


def test_two_scripts_are_two_languages():
    assert not Language.of("zh-CN").same_as(Language.of("zh-TW"))
    assert Language.of("zh").same_as(Language.of("zh-TW"))
    assert Language.of("pt-BR").same_as(Language.of("pt-PT"))


def test_thai_must_be_tokenised():
    with pytest.raises(InputError, match="--tokenized"):
        default_analyser("th")
    assert default_analyser("th", tokenized=True) == "tokenized"


@pytest.mark.parametrize(
    ("code", "word", "pos", "lemma"),
    [
        ("en", "Batteries", "NOUN", "Battery"),
        ("en", "hypervisors", "NOUN", "hypervisor"),
        ("en", "APIs", "NOUN", "API"),
        ("en", "status", "NOUN", "status"),
        ("en", "data", "NOUN", "data"),
        ("en", "setting", "NOUN", "setting"),
        ("en", "took", "VERB", "take"),
        ("de", "Häusern", "", "Haus"),
        ("de", "Sicherheitsgruppen", "", "Sicherheitsgruppe"),
        ("de", "Anmeldedaten", "", "Anmeldedaten"),
        ("de", "Prozesse", "", "Prozess"),
        ("de", "Quelle", "", "Quelle"),
        ("de", "Spalten", "", "Spalte"),
        ("de", "Services", "", "Service"),
        ("de", "Tabellenspalte", "", "Tabellenspalte"),
        ("en", "developed", "VERB", "develop"),
        ("en", "cancelled", "VERB", "cancel"),
        ("en", "HCoVs", "PROPN", "HCoV"),
        ("ru", "файлами", "", "файл"),
        ("ja", "開い", "VERB", "開く"),
        ("xx", "words", "", "words"),
    ],
)
def test_lemmas(code, word, pos, lemma):
    assert Language.of(code).lemma(word, pos) == lemma


@pytest.mark.parametrize(
    ("lines", "code"),
    [
        (["安全弁を開く。"], "ja"),
        (["安全弁", "圧力計"], "ja"),
        (["请打开安全阀。"], "zh"),
        (["這是一個安全閥，請在使用前檢查。"], "zh"),
        (["안전밸브를 점검하십시오"], "ko"),
        (["Open the safety valve.", "Tōkyō"], "en"),
        (["Öffnen Sie das Ventil, wenn der Druck zu hoch ist."], "de"),
        (["клапан"], OTHER),
        (["1, 2"], None),
    ],
)
def test_guessing(lines, code):
    assert guess(lines) == code


@pytest.mark.parametrize(
    ("code", "noun", "verb"),
    [
        ("cs", "název", "uložit"),
        ("hu", "típus", "megnyit"),
        ("tr", "konum", "kaydet"),
    ],
)
def test_a_noun_is_told_from_a_verb(code, noun, verb):
    may_be_verb = Language.of(code).morphology.may_be_verb
    assert (may_be_verb(noun), may_be_verb(verb), may_be_verb("xyzzy")) == (False, True, True)


def test_a_short_hungarian_word_ends_a_compound():
    assert holds("Mappanév", "név", Language.of("hu"))


def content_words(code, line):
    """As they stand in the line, so that a wrong offset shows."""
    text = Analysed.of(default_analyser(code), [line])
    return [
        line[start:end]
        for start, end, form in text.line_tokens(0)
        if universal_class(text.tags[form]) < FIRST_FUNCTION_CLASS
    ]


@pytest.mark.parametrize(
    ("line", "words"),
    [
        ("內地與立法會的會計政策", ["內地", "立法會", "會計", "政策"]),
        ("𠮷 <b>衞生</b>及環境", ["𠮷", "衞生", "環境"]),
        ("這個軟體應該將檔案儲存", ["軟體", "檔案", "儲存"]),
        ("内地与立法会", ["内地", "立法会"]),
    ],
)
def test_chinese_has_whole_words_in_both_scripts(line, words):
    assert content_words("zh-Hant", line) == words


@pytest.mark.parametrize("apostrophe", "'’ʼ‘´`′＇")
@pytest.mark.parametrize(
    ("code", "line", "words"),
    [
        ("fr", "L'émetteur et l'Organisation d'aujourd'hui", "émetteur Organisation aujourd'hui"),
        ("it", "L'utente dell'area di quest'anno", "utente area anno"),
        ("ca", "L'usuari d'una col·lecció", "usuari col·lecció"),
        ("en", "The tool doesn't work, and it couldn't.", "tool work"),
        ("en", "We'll see O'Brien's bank.", "see O'Brien bank"),
    ],
)
def test_any_apostrophe_parts_words_alike(apostrophe, code, line, words):
    typed = line.replace("'", apostrophe, 1 if apostrophe == "`" else -1)  # two would be code
    found = content_words(code, typed)
    assert [word.replace(apostrophe, "'") for word in found] == words.split()
    assert all(holds(typed, word, Language.of(code)) for word in words.split())


def test_a_lost_space_after_a_sentence_joins_no_words():
    line = "See nova.conf and os.Path.join on SARS-CoV-2.In the closures.School ends."
    words = "See nova.conf os.Path.join SARS-CoV-2 closures School ends"
    assert content_words("en", line) == words.split()


def test_a_negated_auxiliary_holds_no_other_word():
    line = "It won’t, and we can't."
    assert not any(holds(line, term, Language.of("en")) for term in ("win", "won", "can", "t"))


@pytest.mark.parametrize(
    ("line", "word", "tag"),
    [
        ("Share the file with your team.", "Share", "VERB"),
        ("Share capital", "Share", "NOUN"),
        ("Select file names.", "Select", "VERB"),
        ("File names are long.", "File", "NOUN"),
        ("Returns the number of rows.", "Returns", "VERB"),
        ("It is done. Book a room.", "Book", "VERB"),
        ("If it fails, check valve clearance.", "check", "VERB"),
        ("SAVE CHANGES", "SAVE", "VERB"),
        ("Valve 5", "Valve", "NOUN"),
        ("Check valve", "Check", "X"),
        ("Print...", "Print", "X"),
    ],
)
def test_the_english_tagger_knows_commands_and_labels(line, word, tag):
    text = Analysed.of("english", [line])
    assert text.tags[text.surfaces.index(word)] == tag


def test_english_lines_are_tagged_alike_alone_and_together():
    lines = ["Open the", "", "file", "Print", ".", "names are long. Close it"]
    analyser = load_analyser("english")
    assert list(analyser(lines)) == [next(iter(analyser([line]))) for line in lines]
    assert list(analyser([])) == []
