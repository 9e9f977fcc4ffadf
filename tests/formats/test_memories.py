"""Translation memories as the tools write them, and the choice of their languages."""

import pytest

from constraint_extractor import InputError, Wanted, read_corpus, read_labelled, read_two_files
from constraint_extractor.formats.memories.inline import read_pieces, tagged_text, text_of

CHINESE = ["请打开这个安全阀。", "我们在检查压力表的读数。"]
GERMAN = ["Öffnen Sie das Ventil und die Tür.", "Der Druck ist nicht zu hoch für die Pumpe."]
ENGLISH = ["Open the valve and the door.", "The pressure is not too high for the pump."]
JAPANESE = ["弁と扉を開く。", "圧力は高すぎない。"]


def tsv(*columns):
    return "".join("\t".join(row) + "\n" for row in zip(*columns))


def po(body, language="ja", header=""):
    field = f"Language: {language}\\n" if language else ""
    return f'msgid ""\nmsgstr "{field}{header}"\n\n{body}'


def message(source, target):
    return f'msgid "{source}"\nmsgstr "{target}"\n\n'


def tmx(*units, source="*all*"):
    body = "".join(
        "<tu>"
        + "".join(f'<tuv xml:lang="{k}"><seg>{v}</seg></tuv>' for k, v in unit.items())
        + "</tu>"
        for unit in units
    )
    return f'<tmx version="1.4"><header srclang="{source}"/><body>{body}</body></tmx>'


def xliff(body, languages='source-language="en" target-language="de"'):
    return f"""<xliff version="1.2" xmlns="urn:oasis:names:tc:xliff:document:1.2" xmlns:mq="MQXliff"
        xmlns:sdl="http://sdl.com/FileTypes/SdlXliff/1.0"><file {languages}><body>{body}</body></file></xliff>"""


def xliff2(body):
    return f'<xliff xmlns="urn:oasis:names:tc:xliff:document:2.0" srcLang="en" trgLang="de"><file>{body}</file></xliff>'


def read(files, *languages):
    corpus = read_corpus(files, Wanted(*languages))
    return corpus.src_lang, corpus.tgt_lang, list(corpus.pairs)


@pytest.mark.parametrize(
    ("source", "target", "flags", "languages"),
    [
        (JAPANESE, ENGLISH, (), ("ja", "en")),
        (ENGLISH, JAPANESE, (), ("en", "ja")),
        (CHINESE, ENGLISH, (), ("src", "tgt")),
        (JAPANESE, GERMAN, (), ("src", "tgt")),
        (ENGLISH, GERMAN, (), ("src", "tgt")),
        (["안전밸브를 연다."] * 2, ENGLISH, (), ("src", "tgt")),
        (CHINESE, ENGLISH, ("zh",), ("zh", "en")),
        (CHINESE, ENGLISH, (None, "en"), ("src", "en")),
        (ENGLISH, GERMAN, ("en",), ("en", "tgt")),
        (ENGLISH, GERMAN, (None, "de"), ("en", "de")),
        (CHINESE, ENGLISH, ("zho_Hans", "eng_Latn"), ("zho_Hans", "eng_Latn")),
    ],
)
def test_only_japanese_and_english_are_taken_from_the_text(write, source, target, flags, languages):
    assert read(write("a.tsv", tsv(source, target)), *flags) == (
        *languages,
        list(zip(source, target)),
    )


@pytest.mark.parametrize("text", [CHINESE, GERMAN])
def test_other_languages_are_asked_for_unless_none_is_needed(run, write, text):
    corpus = write("a.tsv", tsv(text, ENGLISH))
    assert "--src-lang and --tgt-lang" in run("align", "--corpus", corpus, fails=True)
    assert len(run("augment", "--corpus", corpus, "--tokenized", "--threads", 1)) == 2


@pytest.mark.parametrize(("text", "tag"), [(JAPANESE, "ja"), (CHINESE, "zh"), (GERMAN, "de")])
def test_flags_that_contradict_the_text(write, text, tag):
    with pytest.raises(InputError, match="swapped"):
        read_two_files(
            write("a", "\n".join(ENGLISH)), write("b", "\n".join(text)), Wanted(tag, "en")
        )


def test_seed_data_is_turned_only_if_it_runs_the_other_way(write):
    seed = write(
        "s.jsonl",
        f'{{"src": "{CHINESE[0]}", "tgt": "{ENGLISH[0]}", "terms": [{{"src": "安全阀", "tgt": "valve"}}]}}',
    )
    assert read_labelled(seed, Wanted("zh", "en"))[0].terms[0].src == "安全阀"
    assert read_labelled(seed, Wanted("en", "zh"))[0].terms[0].src == "valve"


def test_traditional_chinese_is_not_simplified(write):
    file = write("a.tmx", tmx({"en": "valve", "zh-TW": "閥"}, source="en"))
    with pytest.raises(InputError, match="zh-TW, not zh-CN"):
        read(file, "en", "zh-CN")
    assert read(file) == ("en", "zh-TW", [("valve", "閥")])
    both = write(
        "b.tmx", tmx({"en": "a", "zh-TW": "閥", "zh-Hans": "阀"}, {"en": "b", "zh-TW": "門"})
    )
    assert read(both, "en", "zh-CN")[2] == [("a", "阀"), ("b", "")]
    assert read(both, "en", "zh")[2][0] == ("a", "阀")


@pytest.mark.parametrize(
    ("header", "languages"),
    [
        ('"ja"\t"en"', ("ja", "en")),
        ("ja\ten\t", ("ja", "en")),
        ("\nja-JP \t en_US", ("ja", "en")),
        ("en\tid", ("en", "id")),
        ("zho_Hans\ttha_Thai", ("zh", "th")),
        ("Japanese\tEnglish", ("ja", "en")),
        ("en-GB\tpt_BR", ("en-GB", "pt-BR")),
        ("source\ttarget", ("ja", "en")),
    ],
)
def test_a_header(write, header, languages):
    assert read(write("a.tsv", f"{header}\n寺へ\ttemple\n")) == (*languages, [("寺へ", "temple")])


def test_a_header_chooses_among_columns_and_shows_quoting(write):
    file = write("a.tsv", '"en"\t"de"\t"fr"\n"a"\t"b"\t"c ""d"""\n')
    assert read(file, "fr", "en")[2] == [('c "d"', "a")]
    assert read(write("c.tsv", "id\ten\tde\tnote\n1\ta\tb\t\n")) == ("en", "de", [("a", "b")])
    assert read(write("b.tsv", "no\tno\n"), "en", "es")[2] == [("no", "no")]


def test_a_tmx_is_read_from_its_own_source(write):
    file = write("a.tmx", tmx({"ja": "弁", "en": "valve", "de": "Ventil"}, source="en"))
    with pytest.raises(InputError, match="ja, en, de; name the two"):
        read(file)
    assert read(file, None, "de") == ("en", "de", [("valve", "Ventil")])
    assert read(file, "ja", "en") == ("ja", "en", [("弁", "valve")])


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.xlf", xliff("<trans-unit><source>valve</source></trans-unit>", 'source-language="en"')),
        ("a.pot", po(message("valve", ""), "", "Content-Type: text/plain; charset=CHARSET\\n")),
    ],
)
def test_a_file_with_no_target_language(write, name, content):
    assert read(write(name, content), "en", "fr") == ("en", "fr", [("valve", "")])
    assert read(write(name, content)) == ("en", "tgt", [("valve", "")])


def test_msgid_is_the_source(write):
    file = write("a.po", po(message("Open the valve", "Ouvrez la vanne"), ""))
    assert (
        read(file, "en", "fr")
        == read(file, None, "fr")
        == ("en", "fr", [("Open the valve", "Ouvrez la vanne")])
    )
    assert read(write("b.po", po(message("弁を開く", "Open it"), "en")))[:2] == ("ja", "en")
    german = write("c.po", po(message("Open the valve", "Ventil öffnen"), "de"))
    assert read(german, "de", "en")[2] == [("Ventil öffnen", "Open the valve")]


@pytest.mark.parametrize("encoding", ["EUC-JP", "Shift_JIS", "UTF-8"])
def test_a_catalogue_declares_its_encoding(write, encoding):
    text = po(message("table", "表"), header=f"Content-Type: text/plain; charset={encoding}\\n")
    assert read(write("a.po", text, encoding))[2] == [("table", "表")]


def test_a_catalogue_s_strings(write):
    body = message("a\u2029b\x85c", r"\"\\n\303\251\n.") + '#, fuzzy\n#~ msgid "x"\n#~ msgstr "y"\n'
    body += 'msgctxt "menu"\nmsgid "d"\nmsgstr "e"\n#, c-format, fuzzy\n#| msgid "g"\n' + message(
        "f", "old"
    )
    assert read(write("a.po", po(body)))[2] == [("a\u2029b\x85c", '"\\né .'), ("d", "e"), ("f", "")]


@pytest.mark.parametrize(
    ("formula", "sources"),
    [
        ("nplurals=1; plural=0;", ["%d valves"]),
        ("nplurals=2; plural=(n > 1);", ["One valve", "%d valves"]),
        ("nplurals=3; plural=n==0 ? 0 : n==1 ? 1 : 2;", ["%d valves", "One valve", "%d valves"]),
    ],
)
def test_each_plural_form_gets_its_source(write, formula, sources):
    body = 'msgid "One valve"\nmsgid_plural "%d valves"\n'
    body += "".join(f'msgstr[{k}] "弁{k}"\n' for k in range(len(sources)))
    pairs = read(write("a.po", po(body, header=f"Plural-Forms: {formula}\\n")))[2]
    assert pairs == [(source, f"弁{k}") for k, source in enumerate(sources)]


@pytest.mark.parametrize(
    ("content", "plain", "tagged"),
    [
        (
            '<mrk mtype="x-sdl-deleted">tap</mrk><mrk mtype="x-sdl-added">valve</mrk>',
            "valve",
            "valve",
        ),
        ('valve<ph type="lb" x="1">&lt;br/&gt;</ph>gauge', "valve gauge", 'valve<br id="1"/>gauge'),
        ('弁<x id="1" ctype="lb"/>計', "弁 計", '弁<br id="1"/>計'),
        ('valve<x id="1"/>gauge<x id="2"/>.', "valve gauge.", 'valve<x id="1"/>gauge<x id="2"/>.'),
        (
            '<ph id="1">&lt;b></ph>S<ph id="2">&lt;/b></ph>ave',
            "Save",
            '<bx id="1"/>S<ex id="2"/>ave',
        ),
        ('<bpt i="7" x="1">{<sub>a</sub></bpt>b<ept i="7">}</ept>c', "bc", '<g id="1">b</g>c'),
        (
            '<sc id="1"/>a<pc id="2">b<ec startRef="1"/></pc>',
            "ab",
            '<bx id="1"/>a<g id="2">b<ex id="1"/></g>',
        ),
        ("a<!-- b -->c<?d e?><![CDATA[<f>]]>", "ac<f>", "ac<f>"),
    ],
)
def test_inline_codes(content, plain, tagged):
    from lxml import etree

    element = etree.fromstring(f"<seg>{content}</seg>")
    assert (text_of(element), tagged_text(read_pieces(element))) == (plain, tagged)


SEGMENTED = """<trans-unit id="u"><source>Open. Close.</source>
    <seg-source><g id="1"><mrk mtype="seg" mid="1">Open.</mrk> <mrk mtype="seg" mid="2">Close.</mrk></g></seg-source>
    <target><g id="1"><mrk mtype="seg" mid="1">Auf.</mrk> {}</g></target>{}</trans-unit>"""


@pytest.mark.parametrize(
    "text",
    [
        xliff(SEGMENTED.format('<mrk mtype="seg" mid="2"/>', "")),
        xliff(SEGMENTED.format("", "")),
        xliff(
            SEGMENTED.format(
                '<mrk mtype="seg" mid="2">Close.</mrk>',
                '<sdl:seg-defs><sdl:seg id="2" origin="source"/></sdl:seg-defs>',
            )
        ),
        xliff2("""<unit id="u"><segment><source>Open.</source><target>Auf.</target></segment><ignorable><source> </source></ignorable>
            <segment state="initial"><source>Close.</source><target>Close.</target></segment></unit>"""),
    ],
    ids=range(4),
)
def test_a_unit_s_segments_are_apart(write, text):
    file = write("a.sdlxliff", text)
    assert read(file)[2] == [("Open.", "Auf."), ("Close.", "")]
    origins = [unit.tgt.origin for unit in read_corpus(file).units]
    assert origins == [(str(file), "u#1", "translated"), (str(file), "u#2", "untranslated")]


def test_what_is_not_a_pair_is_counted(write):
    body = """<group translate="no"><trans-unit><source>a</source><target>a</target></trans-unit>
        <trans-unit translate="yes"><source>b</source><target>B</target></trans-unit></group>
        <trans-unit><source>c</source><target state="needs-translation">c</target></trans-unit>
        <trans-unit mq:status="NotStarted"><source>d</source><target>d</target></trans-unit>
        <trans-unit><source>OK</source><target state="translated">OK</target></trans-unit>"""
    corpus = read_corpus(write("a.mqxliff", xliff(body)))
    assert list(corpus.pairs) == [("b", "B"), ("c", ""), ("d", ""), ("OK", "OK")]
    assert (
        str(corpus.tally)
        == "read 2 pairs from 1 file; skipped 2 untranslated, 1 not to be translated"
    )


def test_units_keep_their_codes_and_origins(write):
    unit = {
        "en": '<bpt i="1">&lt;b></bpt>a<ept i="1">&lt;/b></ept>',
        "de": '<bpt i="2">&lt;b></bpt>b<ept i="2">&lt;/b></ept>',
    }
    files = [
        write("a.tmx", tmx(unit)),
        write("b.tsv", "de\ten\nb %s\ta %s\n"),
        write("c.po", po(message("a", "b"), "de")),
    ]
    units = list(read_corpus(files, Wanted("en", "de")).units)
    assert [(u.src.plain.strip(), u.tgt.plain.strip()) for u in units] == [("a", "b")] * 3
    assert [u.src.origin[:2] for u in units] == list(zip(map(str, files), ["1", "2", "4"]))
    assert units[0].src.text.replace(">a<", ">b<") == units[0].tgt.text != "b"


def test_an_xliff_file_with_several_language_pairs(write):
    unit = "<trans-unit><source>a</source><target>{}</target></trans-unit>"
    second = '</body></file><file source-language="en" target-language="fr"><body>'
    file = write("a.xlf", xliff(unit.format("b") + second + unit.format("c")))
    assert read(file, None, "fr") == ("en", "fr", [("a", "c")])
    with pytest.raises(InputError, match="mixes language pairs"):
        read(file)


@pytest.fixture
def folder(write, tmp_path):
    (tmp_path / "po" / ".git").mkdir(parents=True)
    for language in ("de", "en", "pt", "pt_BR"):
        write(f"po/{language}.po", po(message("the valve", language), language))
    write("po/.git/x.po", "junk")
    write("po/app.pot", po(message("the valve", ""), ""))
    write("po/more.tmx", tmx({"de": "Tür", "en": "door"}))
    return tmp_path / "po"


def test_a_folder(folder):
    corpus = read_corpus([folder, folder / "de.po"], Wanted("en", "de"))
    assert list(corpus.pairs) == [("the valve", "de"), ("door", "Tür")]
    assert (
        str(corpus.tally)
        == "read 2 pairs from 2 files; skipped 1 file of other kinds, 3 files in other languages"
    )
    assert read(folder, None, "pt-BR") == ("en", "pt-BR", [("the valve", "pt_BR")])
    assert read(folder, "en", "pt")[2] == [("the valve", "pt")]


def test_in_a_folder_a_catalogue_s_name_can_tell_its_language(write, tmp_path):
    (tmp_path / "ru" / "LC_MESSAGES").mkdir(parents=True)
    for name in ("de.po", "app.fr.po", "ru/LC_MESSAGES/io.po"):
        write(name, po(message("valve", name), ""))
    assert read(tmp_path, "en", "de")[2] == [("valve", "de.po")]
    assert read(tmp_path, None, "ru")[2] == [("valve", "ru/LC_MESSAGES/io.po")]


def test_files_that_do_not_go_together(folder, tmp_path):
    with pytest.raises(InputError, match="en, de, pt.*--tgt-lang"):
        read(folder)
    with pytest.raises(InputError, match="pt.po.*not de"):
        read([folder / "de.po", folder / "pt.po"], "en", "de")
    with pytest.raises(InputError, match="not fr"):
        read(folder, "en", "fr")
    (tmp_path / "empty").mkdir()
    with pytest.raises(InputError, match="no file that ends in"):
        read(tmp_path / "empty")


def test_repeated_flags_add_up(run, write):
    corpora = [
        write(f"{k}.po", po(message(text, "訳")))
        for k, text in enumerate(["a valve", "a door", "a pump"])
    ]
    glossaries = [
        "--glossary",
        write("g.tsv", "en\tja\nvalve\t弁\n"),
        "--glossary",
        write("h.csv", "扉,door\n"),
    ]
    lines = run(
        "constrain",
        "--plain",
        "--corpus",
        *corpora[:2],
        "--corpus",
        corpora[2],
        *glossaries,
        "--threads",
        1,
    )
    assert lines == ["a valve\t弁", "a door\t扉", "a pump"]
