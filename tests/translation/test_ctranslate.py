"""A folder of CTranslate2 as the engine, and formats that are none of ours."""

import shutil

import pytest

from constraint_extractor import InputError, Translator

T5, EN_DE = "google-t5/t5-small", ("-s", "en", "-t", "de")


@pytest.fixture(scope="module")
def folder(tmp_path_factory, t5):
    converters = pytest.importorskip("ctranslate2.converters")
    t5("de")
    folder = tmp_path_factory.mktemp("ctranslate") / "t5"
    converters.TransformersConverter(T5, copy_files=["spiece.model"]).convert(str(folder))
    return folder


def test_it_translates_as_the_original_does_and_meets_its_terms(folder, t5, write):
    lines = ["The house is small. It has 2 doors.", "Click <b>Save</b> now."]
    assert Translator(folder, *EN_DE).translate_all(lines) == t5("de").translate_all(lines)
    glossary = write("terms.tsv", "en\tde\nhouse\tGebäude\ndoor\tPforte\n")
    translator = Translator(folder, *EN_DE, "--glossary", glossary)
    assert translator.translate(lines[0]) == "Das Gebäude ist klein. Es hat 2 Pforten."


def test_what_a_folder_lacks_is_named(folder, tmp_path):
    with pytest.raises(InputError, match="give -s and -t"):
        Translator(folder)
    shutil.copy(folder / "config.json", tmp_path / "model.bin")
    with pytest.raises(InputError, match="copy its SentencePiece files"):
        Translator(tmp_path, *EN_DE)
    shutil.copy(folder / "spiece.model", tmp_path)
    with pytest.raises(InputError, match="CTranslate2 cannot translate with it"):
        Translator(tmp_path, *EN_DE)


def test_other_formats_are_named(write, tmp_path):
    with pytest.raises(InputError, match="GGUF .* give the server's URL"):
        Translator(write("model.gguf", "GGUF"))
    (tmp_path / "model.gguf").rename(tmp_path / "adapter_config.json")
    with pytest.raises(InputError, match="LoRA adapter"):
        Translator(tmp_path)
