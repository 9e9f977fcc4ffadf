"""Filling XLIFF and PO files, with a function in place of a model."""

import shutil
import subprocess

import pytest

from constraint_extractor import InputError, Wanted, read_corpus
from constraint_extractor.engines.engine import Output
from constraint_extractor.translation.job_outputs import is_job
from constraint_extractor.translation.pretranslation import pretranslate
from constraint_extractor.translation.results import Outcome, Translation

MACHINE = 'state="needs-review-translation" state-qualifier="mt-suggestion"'
HEADER = 'msgid ""\nmsgstr ""\n"Language: de\\n"\n"Content-Type: text/plain; charset=UTF-8\\n"\n\n'
TEMPLATE = r"""# A title
#, fuzzy
msgid ""
msgstr ""
"Language: \n"
"Content-Type: text/plain; charset=CHARSET\n"
"Plural-Forms: nplurals=INTEGER; plural=EXPRESSION;\n"

#: main.c:1
#, c-format
msgid "One valve\n"
msgid_plural "%d valves\n"
msgstr[0] ""
msgstr[1] ""
"""


def marked(segments):
    return [f"Ü {segment.text}" for segment in segments]


def xliff(body):
    return f"""<?xml version='1.0' encoding='utf-8'?>
<!-- <trans-unit id="0"> -->
<xliff version="1.2" xmlns="urn:oasis:names:tc:xliff:document:1.2" xmlns:mq="MQXliff" xmlns:sdl="http://sdl.com/FileTypes/SdlXliff/1.0">
<file source-language='en' target-language='de'><body>{body}</body></file></xliff>
"""


@pytest.fixture
def fill(write, tmp_path):
    def filled(name, content, translate=marked, languages=(), encoding="utf-8", failed=0):
        output = tmp_path / f"out-{name}"
        result = pretranslate(translate, write(name, content, encoding), output, Wanted(*languages))
        assert result.failed == failed
        return output.read_bytes().decode(encoding)

    return filled


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_all_else_stays_byte_for_byte(fill, encoding):
    kept = """
  <trans-unit id='1' ><source>&quot;a&quot;<x id="1" /></source><target><![CDATA[b]]></target></trans-unit>
  <trans-unit id="2" translate="no"><source>a</source></trans-unit>
  <trans-unit id="3" approved="yes"><source>a</source><target></target></trans-unit>
  <trans-unit id="4" mq:locked="locked"><source>a</source></trans-unit>
  <trans-unit id="5">
    <source>a &amp;\tb</source>{}
    <note>n</note>
  </trans-unit>"""
    before, after = (
        xliff(kept.format(target)).replace("\n", "\r\n").replace("utf-8", encoding[:6].strip("-"))
        for target in ("", f"\n    <target {MACHINE}>Ü a &amp;\tb</target>")
    )
    assert fill("a.xlf", before, encoding=encoding) == after


def test_codes_go_where_the_model_puts_them(fill):
    source = '<g id="1" ctype="bold">a</g> <bpt id="2">&lt;i&gt;</bpt>b<ept id="2">&lt;/i&gt;</ept><mrk mtype="protected">c</mrk>'
    target = '<bpt id="2">&lt;i&gt;</bpt>B<g id="1" ctype="bold">A<mrk mtype="protected">c</mrk></g><ept id="2">&lt;/i&gt;</ept>'

    def translate(segments):
        (segment,) = segments
        protected = segment.text[segment.protected[-1].start :]
        assert segment.text == f'<g id="1">a</g> <g id="2">b</g>{protected}'
        return [f'<g id="2">B<g id="1">A{protected}</g></g>']

    unit = f'<trans-unit id="1"><source>{source}</source><target state="new">{source}</target></trans-unit>'
    assert f"<target {MACHINE}>{target}</target>" in fill("a.xlf", xliff(unit), translate)


@pytest.mark.parametrize(
    "output",
    [None, "", "A", '</g>A<g id="1">', '<g id="1">A</g><g id="1">B</g>', '<g id="1">\x01</g>'],
)
def test_a_unit_that_failed_stays_empty(fill, output):
    text = xliff('<trans-unit id="1"><source><g id="1">a</g></source><target /></trans-unit>')
    assert fill("a.xlf", text, lambda segments: [output], failed=1) == text


def test_trados_s_segments(fill):
    marks = '<g id="1"><mrk mtype="seg" mid="1">{}</mrk> <mrk mtype="seg" mid="2"{}</g>'
    source = "<source>a b</source><seg-source>" + marks.format("a", ">b</mrk>") + "</seg-source>"
    states = '<sdl:seg-defs><sdl:seg id="1"{}/><sdl:seg id="2" locked="true"/></sdl:seg-defs>'
    machine = states.format(' conf="Draft" origin="mt" origin-system="constraint-extractor"')
    before = f'<trans-unit id="u">{source}{states.format("")}</trans-unit>'
    after = f'<trans-unit id="u">{source}<target>{marks.format("Ü a", "/>")}</target>{machine}</trans-unit>'
    assert fill("a.sdlxliff", xliff(before)) == xliff(after)


def test_memoq_s_status(fill):
    unit = '<trans-unit id="1" mq:status="NotStarted"><source>a</source><target/></trans-unit>'
    assert 'mq:status="MachineTranslated"' in fill("a.mqxliff", xliff(unit))


def test_xliff_2(fill):
    text = """<xliff xmlns="urn:oasis:names:tc:xliff:document:2.0" version="2.0" srcLang="en"{}><file id="f"><unit id="u">
        <segment{}><source><pc id="1">a</pc></source>{}</segment><segment state="final"><source>b</source></segment></unit></file></xliff>"""
    with pytest.raises(InputError, match="--tgt-lang"):
        fill("a.xlf", text.format("", "", ""))
    state = ' state="translated" subState="constraint-extractor:mt"'
    expected = text.format(' trgLang="de"', state, '<target>Ü <pc id="1">a</pc></target>')
    assert fill("a.xlf", text.format("", "", ""), languages=(None, "de")) == expected


def test_a_catalogue(fill):
    kept = '#, fuzzy\nmsgid "a"\nmsgstr  "b"\n\n#~ msgid "c"\n#~ msgstr ""\n\n'
    message = '#: a.c:1\n{}msgctxt "x"\nmsgid ""\n"Say \\"a\\",\\nthen\\tb.\\n"\n"  Next.\\n"\nmsgstr ""\n'
    translation = '"Ü Say \\"a\\",\\n"\n"then\\tb.\\n"\n"  Ü Next.\\n"\n'
    expected = (
        HEADER + kept + "# Machine translation\n" + message.format("#, fuzzy\n") + translation
    )
    before = (HEADER + kept + message.format("")).replace("\n", "\r\n")
    assert fill("a.po", before) == expected.replace("\n", "\r\n")


def test_machine_output_is_checked_but_not_learnt_from(fill, tmp_path):
    fill("a.po", HEADER + 'msgid "a"\nmsgstr ""\n')
    assert list(read_corpus(tmp_path / "out-a.po").pairs) == [("a", "")]
    assert [unit.tgt.text for unit in read_corpus(tmp_path / "out-a.po").units] == ["Ü a"]


@pytest.mark.parametrize(
    ("language", "forms"),
    [("ja", ["%d valves"]), ("de", ["One valve", "%d valves"]), ("ru", ["%d valves"] * 3)],
)
def test_a_template_gets_its_language_s_plurals(fill, tmp_path, language, forms):
    text = fill("a.pot", TEMPLATE, languages=(None, language))
    assert text.endswith("".join(f'msgstr[{k}] "Ü {form}\\n"\n' for k, form in enumerate(forms)))
    assert f"Language: {language}\\n" in text and f"nplurals={len(forms)};" in text
    if not shutil.which("msgfmt"):
        pytest.skip("gettext is not installed")
    subprocess.run(
        ["msgfmt", "-c", "--use-fuzzy", "-o", "a.mo", "out-a.pot"], cwd=tmp_path, check=True
    )


@pytest.mark.parametrize(
    ("flag", "output", "written"),
    [
        ("c-format", "%d von %s", "%2$d von %1$s"),
        ("python-format", "%d von %s", ""),
        ("c-format", "%s %d 5 %", ""),
    ],
)
def test_printf_gets_its_arguments(fill, flag, output, written):
    text = HEADER + f'#, {flag}\nmsgid "%s has %d"\nmsgstr ""\n'
    assert fill("a.po", text, lambda _: [output], failed=not written).endswith(
        f'msgstr "{written}"\n'
    )


def test_a_catalogue_s_encoding_stays_if_it_can(fill, tmp_path, write):
    text = HEADER.replace("UTF-8", "ISO-8859-1") + 'msgid "é"\nmsgstr ""\n'
    assert fill("a.po", text, encoding="latin-1").endswith('"Ü é"\n')
    pretranslate(lambda _: ["弁"], write("b.po", text, "latin-1"), tmp_path / "c.po")
    assert [(unit.src.text, unit.tgt.text) for unit in read_corpus(tmp_path / "c.po").units] == [
        ("é", "弁")
    ]


def test_a_job_is_not_written_over_itself(write):
    job = write("a.po", HEADER + 'msgid "a"\nmsgstr ""\n')
    with pytest.raises(InputError, match="input"):
        pretranslate(marked, job, job)


def test_a_folder(write, tmp_path):
    (tmp_path / "job" / "sub").mkdir(parents=True)
    write(
        "job/de.po",
        HEADER + 'msgid "a"\nmsgstr ""\n\nmsgid "%d"\nmsgstr ""\n\nmsgid "b"\nmsgstr "c"\n',
    )
    write("job/fr.po", HEADER.replace("de", "fr") + 'msgid "a"\nmsgstr ""\n')
    write("job/sub/a.xlf", xliff('<trans-unit id="1"><source>a</source></trans-unit>'))
    job, output, calls = tmp_path / "job", tmp_path / "out", []

    def translate(segments):
        calls.append([segment.text for segment in segments])
        return marked(segments)

    assert is_job(job, output) and not is_job(job / "de.po", tmp_path / "out.txt")
    with pytest.raises(InputError, match="to de, … to fr.*--tgt-lang"):
        pretranslate(translate, job, output)
    with pytest.raises(InputError, match="not de to en"):
        pretranslate(translate, job, output, Wanted("de", "en"))
    result = pretranslate(translate, job, output, Wanted("en", "de"))
    assert (
        str(result)
        == "filled 3 segments in 2 files; left 1 as they were; skipped 1 file in other languages"
    )
    assert sorted(str(path.relative_to(output)) for path in output.rglob("*.*")) == [
        "de.po",
        "sub/a.xlf",
    ]
    with pytest.raises(InputError, match="exists already"):
        pretranslate(translate, job, output, Wanted("en", "de"))
    assert calls == [["a"]]


def doubting(segments):
    return [Translation([Output("Ü")], Outcome.DOUBTFUL, "it is much shorter") for _ in segments]


NOTE = "Check this translation: it is much shorter"


def test_a_doubt_is_a_note_in_the_file(fill):
    unit = '<trans-unit id="1">\n <source>a</source>{}\n <note>n</note>\n</trans-unit>'
    added = f'\n <target {MACHINE}>Ü</target>\n <note from="constraint-extractor">{NOTE}</note>'
    assert fill("a.xlf", xliff(unit.format("")), doubting) == xliff(unit.format(added))
    new = '<xliff xmlns="urn:oasis:names:tc:xliff:document:2.0" version="2.0" srcLang="en" trgLang="de"><file id="f"><unit id="u"><segment><source>a</source></segment></unit></file></xliff>'
    notes = (
        f'<unit id="u"><notes><note category="constraint-extractor">{NOTE}</note></notes><segment'
    )
    assert notes in fill("b.xlf", new, doubting)
    catalogue = fill("a.po", HEADER + 'msgid "a"\nmsgstr ""\n', doubting)
    assert catalogue.endswith(f'# Machine translation\n# {NOTE}\n#, fuzzy\nmsgid "a"\nmsgstr "Ü"\n')


@pytest.mark.parametrize(
    ("limit", "is_told"),
    [
        ('maxwidth="4" size-unit="char"', True),
        ('maxwidth="5" size-unit="char"', False),
        ('maxwidth="4"', False),
    ],
)
def test_a_limit_on_length(fill, limit, is_told):
    text = fill("a.xlf", xliff(f'<trans-unit id="1" {limit}><source>abc</source></trans-unit>'))
    assert ("it has 5 characters, and may have 4" in text) == is_told


def test_xliff_2_s_limits_and_untranslated_spans(fill):
    source = 'See <sm id="m" translate="no"/>Green <pc id="1">Garden</pc><em startRef="m"/> now'
    text = f"""<xliff xmlns="urn:oasis:names:tc:xliff:document:2.0" xmlns:slr="urn:oasis:names:tc:xliff:sizerestriction:2.0" version="2.0" srcLang="en" trgLang="de"><file id="f">
        <slr:profiles generalProfile="xliff:codepoints"/><unit id="u" slr:sizeRestriction="2,30"><segment><source>{source}</source></segment></unit></file></xliff>"""

    def translate(segments):
        assert [(each.text, each.max_length) for each in segments] == [('See <x id="m"/> now', 30)]
        return marked(segments)

    assert f"<target>Ü {source}</target>" in fill("a.xlf", text, translate)


def test_each_plural_form_is_for_a_number_that_selects_it(fill):
    message = 'msgid "%s: %d minute"\nmsgid_plural "%s: %d minutes"\nmsgstr[0] ""\nmsgstr[1] ""\n'
    examples = []

    def translate(segments):
        examples.extend(each.examples for each in segments)
        return marked(segments)

    fill("a.po", HEADER.replace("de", "ru") + message, translate)
    assert examples == [(("%d", 1),), (("%d", 2),), (("%d", 37),)]


def test_java_gets_its_apostrophes_twice(fill):
    text = HEADER + '#, java-format\nmsgid "The {0}"\nmsgstr ""\n'
    assert fill("a.po", text, lambda _: ["L'un ''{0}''"]).endswith("msgstr \"L''un ''{0}''\"\n")


def test_a_real_model_fills_plural_forms(fill, t5):
    message = '#, c-format\nmsgid "%d minute ago"\nmsgid_plural "%d minutes ago"\nmsgstr[0] ""\nmsgstr[1] ""\n'
    text = fill("a.po", HEADER + message, t5("de").translations).lower()
    assert text.endswith('msgstr[0] "vor %d minute"\nmsgstr[1] "vor %d minuten"\n')
