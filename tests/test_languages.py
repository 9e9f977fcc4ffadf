import pickle

import pytest

from constraint_extractor import InputError
from constraint_extractor.languages.analysers import default_analyser
from constraint_extractor.languages.language import Language
from constraint_extractor.languages.scripts import OTHER, guess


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
