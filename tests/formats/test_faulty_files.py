"""Ordinary memories and jobs, files that are neither, and outputs that hold someone's work."""

import io
import os
import subprocess
import sys
import zipfile

import pytest

import constraint_extractor as ce
from constraint_extractor import InputError, Wanted, cli, pretranslate, read_corpus

HEADER = 'msgid ""\nmsgstr ""\n"Language: de\\n"\n"Content-Type: text/plain; charset=UTF-8\\n"\n\n'
SDL = (
    'xmlns:sdl="http://sdl.com/FileTypes/SdlXliff/1.0" xmlns:m="http://www.memsource.com/mxlf/2.0"'
)


def po(**messages):
    return HEADER + "".join(f'msgid "{src}"\nmsgstr "{tgt}"\n\n' for src, tgt in messages.items())


def xliff(body):
    return f'<xliff version="1.2" {SDL}><file source-language="en" target-language="de"><body>{body}</body></file></xliff>'


def xliff_2(body):
    return f'<xliff version="2.0" srcLang="en" trgLang="de"><file><unit id="1">{body}</unit></file></xliff>'


def marked(segments):
    return [f"Ü {segment.text}" for segment in segments]


@pytest.mark.parametrize(
    "text",
    [
        'msgid "a"\nmsgid_plural "as"\nmsgstr[0]\n"x"\nmsgstr[1]\n""\n"xs"\n',
        'msgid\n"a"\nmsgid_plural\n"a" "s"\nmsgstr [0] "x" # a remark\nmsgstr[ 1 ]"xs"\n',
    ],
)
def test_po_as_gettext_reads_it(write, text):
    assert list(read_corpus(write("a.po", HEADER + text)).pairs) == [("a", "x"), ("as", "xs")]


def trados(attributes):
    segment = '<mrk mtype="seg" mid="1">{}</mrk>'
    return xliff(
        f"<trans-unit><source>valve</source><seg-source>{segment.format('valve')}</seg-source>"
        f'<target>{segment.format("Ventil")}</target><sdl:seg-defs><sdl:seg id="1" {attributes}/></sdl:seg-defs></trans-unit>'
    )


def unit(of_unit="", of_target=""):
    return xliff(
        f"<trans-unit {of_unit}><source>valve</source><target {of_target}>Ventil</target></trans-unit>"
    )


def segment(attributes):
    return xliff_2(f"<segment {attributes}><source>valve</source><target>Ventil</target></segment>")


@pytest.mark.parametrize(
    ("by_machine", "reviewed"),
    [
        (trados('conf="Draft" origin="nmt"'), trados('conf="Translated" origin="nmt"')),
        (
            unit("", 'state="needs-review-translation" state-qualifier="mt-suggestion"'),
            unit("", 'state="translated" state-qualifier="mt-suggestion"'),
        ),
        (unit('m:confirmed="0" m:trans-origin="mt"'), unit('m:confirmed="1" m:trans-origin="mt"')),
        (
            segment('state="translated" subState="constraint-extractor:mt"'),
            segment('state="reviewed" subState="constraint-extractor:mt"'),
        ),
    ],
    ids=range(4),
)
def test_machine_output_is_checked_but_not_learnt_from(write, by_machine, reviewed):
    corpus = read_corpus(write("a.xlf", by_machine))
    assert list(corpus.pairs) == [("valve", "")] and "1 by a machine" in str(corpus.tally)
    corpus = read_corpus(write("a.xlf", by_machine))
    assert [tgt.text for _, tgt in corpus.units] == ["Ventil"] and corpus.tally.pairs == 1
    assert list(read_corpus(write("a.xlf", reviewed)).pairs) == [("valve", "Ventil")]


def test_a_copy_with_no_state_is_untranslated(write, tmp_path):
    copies = "".join(
        f"<trans-unit><source>{text}</source><target {state}>{text}</target></trans-unit>"
        for text, state in [("valve", ""), ("OK", 'state="translated"'), ("12", "")]
    )
    result = pretranslate(marked, write("a.xlf", xliff(copies)), tmp_path / "b.xlf")
    assert (result.filled, result.kept) == (1, 2)


@pytest.mark.parametrize(
    "marks",
    [
        '<mrk mtype="term">valve</mrk>',
        '<mrk mtype="x-sdl-comment" sdl:cid="c">the <g id="1">valve</g></mrk>',
        '<mrk id="m1" type="term"><mrk id="m2" type="comment" value="?">valve</mrk></mrk>',
        '<sm id="m1" type="comment" value="?"/>valve<em startRef="m1"/>',
    ],
)
def test_marks_of_terms_and_comments_are_kept(write, tmp_path, marks):
    file = write("a.xlf", xliff(f"<trans-unit><source>Open {marks} now</source></trans-unit>"))
    pretranslate(marked, file, tmp_path / "b.xlf")
    assert f">Ü Open {marks} now</target>" in (tmp_path / "b.xlf").read_text()


def test_an_output_with_people_s_translations_is_not_replaced(write, tmp_path):
    job, output = write("new.po", po(valve="", pump="Pumpe")), tmp_path / "de.po"
    for _ in range(2):  # what a machine wrote, and what the job has too, may go
        pretranslate(marked, job, output)
    output.write_text(output.read_text().replace("Ü valve", "Ventil"))
    with pytest.raises(InputError, match="has been edited, which would be lost"):
        pretranslate(marked, job, output)
    for name, content in [
        ("other.po", po(pipe="Rohr")),
        ("fuzzy.po", f'{HEADER}#, fuzzy\nmsgid "a"\nmsgstr "b"\n'),
    ]:
        with pytest.raises(InputError, match="has 1 translation, which would be lost"):
            pretranslate(marked, job, write(name, content))
        assert (tmp_path / name).read_text() == content


@pytest.mark.parametrize(
    ("words", "message"),
    [
        ("translate no-model --corpus new.po -o de.po", "would be lost"),
        ("translate no-model --corpus j.tmx -o out.tmx", "does not write .tmx"),
        ("translate no-model --corpus j.xlf j.tmx -o out.xlf", "plain lines"),
        ("translate no-model --corpus j.xlf new.po -o out.xlf", "to a folder"),
        ("translate no-model --src a.txt -o de.po", "plain lines"),
        ("constrain --glossary g.csv --src a.txt -o de.po", "does not write .po"),
        ("report --glossary g.csv -o master.xlsx", "does not write .xlsx"),
    ],
)
def test_a_name_is_a_promise(write, run, monkeypatch, tmp_path, words, message):
    monkeypatch.chdir(tmp_path)
    files = {
        "new.po": po(valve=""),
        "de.po": po(valve="Ventil"),
        "j.xlf": unit(),
        "j.tmx": "<tmx/>",
    }
    for name, content in (files | {"a.txt": "a", "g.csv": "en,de\na,b"}).items():
        write(name, content)
    assert message in run(*words.split(), fails=True)
    assert (tmp_path / "de.po").read_text() == files["de.po"]


@pytest.mark.parametrize(
    ("name", "message"),
    [
        ("a.docx", "word processor.*XLIFF"),
        ("a.sdlppx", "Trados package.*unpack.*sdlxliff"),
        ("a.txt", "ZIP archive"),
    ],
)
def test_a_document_is_named_for_what_it_is(write, name, message):
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w") as archive:
        archive.writestr("a.xml", "<a/>")
    file = write(name, data.getvalue())
    for read in (read_corpus, ce.read_glossary, lambda file: ce.read_two_files(file, file)):
        with pytest.raises(InputError, match=message):
            read(file)


def test_an_unreadable_file_in_a_folder_is_skipped(write, tmp_path, caplog, capsys):
    (tmp_path / "in").mkdir()
    write("in/a.po", po(valve="Ventil", pipe=""))
    write("in/b.po", po(pump="Pumpe") + "nonsense\n")
    write("in/c.xlf", unit()[:-20])
    write("in/d.po", po(tank="Tank"))
    corpus = read_corpus(tmp_path / "in")
    assert [src for src, _ in corpus.pairs] == ["valve", "pipe", "tank"]
    assert "2 files that cannot be read" in str(corpus.tally)
    assert "b.po, line 9" in caplog.text and "c.xlf" in caplog.text
    words = [
        "constrain",
        "--glossary",
        write("g.csv", "en,de\nvalve,Ventil"),
        "--corpus",
        tmp_path / "in",
    ]
    assert cli.main(list(map(str, words))) == 3 and capsys.readouterr().out.count("\n") == 3
    result = pretranslate(marked, tmp_path / "in", tmp_path / "out", Wanted("en", "de"))
    assert (result.files, result.unreadable_files) == (2, 2)
    with pytest.raises(InputError, match="b.po"):
        list(read_corpus([tmp_path / "in/a.po", tmp_path / "in/b.po"]).pairs)


def test_findings_give_their_status_when_nobody_reads_them(write):
    memory = write("m.tsv", "en\tde\n" + "Open the valve.\tÖffnen Sie den Hahn.\n" * 3000)
    words = ["check", "--glossary", write("g.csv", "en,de\nvalve,Ventil"), "--corpus", memory]
    program = [sys.executable, "-m", "constraint_extractor", *words, "--threads", "1"]
    with subprocess.Popen(program, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as process:
        process.stdout.readline()
        process.stdout.close()
        assert process.wait() == 3 and b"Traceback" not in process.stderr.read()


def test_with_no_home_the_cache_is_a_private_temporary_folder(monkeypatch, tmp_path, write):
    from constraint_extractor import cache_folders

    monkeypatch.delenv("CONSTRAINT_EXTRACTOR_CACHE")
    monkeypatch.setenv("NUMBA_CACHE_DIR", "")
    monkeypatch.setattr("tempfile.tempdir", str(tmp_path))
    monkeypatch.setattr(cache_folders, "_can_be_written", lambda folder: tmp_path in folder.parents)
    monkeypatch.delitem(sys.modules, "numba", raising=False)
    monkeypatch.setattr(
        cache_folders, "_temporary_folder", cache_folders._temporary_folder.__wrapped__
    )
    folder = cache_folders.default_folder()
    cache_folders.keep_kernels_somewhere()
    assert folder.parent == tmp_path and os.environ["NUMBA_CACHE_DIR"] == str(folder / "kernels")
    folder.chmod(0o777)  # anyone could have put code there
    assert cache_folders.default_folder() != folder


def test_a_function_does_not_take_any_text_for_japanese(tmp_path):
    pairs = [("Open the valve of the pump.", "Öffnen Sie das Ventil der Pumpe.")] * 5
    for call in (
        ce.train,
        ce.align_corpus,
        ce.missing_words,
        lambda pairs: ce.train(pairs, settings=ce.Settings(method="hmm")),
        lambda pairs: ce.train_from_source(src for src, _ in pairs),
    ):
        with pytest.raises(InputError, match="not Japanese to English; name its languages"):
            call(pairs)
