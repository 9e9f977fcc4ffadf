import json
import random
import re
from itertools import product

import numpy as np
import pytest

from constraint_extractor import Cache, Entry, Glossary, Trust, Workers, constrain, label, workers
from constraint_extractor.corpus import shards
from constraint_extractor.corpus.analysed import Analysed
from constraint_extractor.languages.language import Language
from constraint_extractor.matching import overlap
from constraint_extractor.matching.folding import fold
from constraint_extractor.matching.forms import accepted_forms
from constraint_extractor.matching.matcher import Matcher, Rule, holds


@pytest.mark.parametrize(
    ("text", "term", "held"),
    [
        ("a party", "art", False),
        ("Kojiki's tale", "Kojiki", True),
        ("Temple of X", "temple", True),
        ("the Temple", "temple", False),
        ("C++11", "C++", False),
        ("cafe\u0301", "cafe", False),
    ],
)
def test_letter_for_letter(text, term, held):
    assert holds(text, term, Language.of("en"), Rule.LETTER_FOR_LETTER) == held


@pytest.mark.parametrize("rule", Rule)
def test_a_korean_term_is_held_before_a_particle(rule):
    assert holds("안전밸브를 점검하십시오", "안전밸브", Language.of("ko"), rule)


def test_wat_s_substrings_ignore_case_in_english_alone():
    assert holds("The dnase", "DNA", Language.of("en"), Rule.SUBSTRING)
    assert not holds("このdnaを調べる。", "DNA", Language.of("ja"), Rule.SUBSTRING)


# fmt: off
@pytest.mark.parametrize(
    ("language", "terms", "line", "spotted"),
    [
        ("ja", ["京都", "東京都"], "東京都と京都", ["東京都", "京都"]),
        ("ja", ["京都"], "東京都に行く", []),
        ("ja", ["GPUサーバー"], "ＧＰＵ ｻｰﾊﾞｰを使う", ["ＧＰＵ ｻｰﾊﾞｰ"]),
        ("ja", ["圧力制御", "制御装置本体"], "圧力制御装置本体", ["制御装置本体"]),
        (
            "en",
            ["battery", "degree of freedom", "matrix"],
            "Batteries, degrees of freedom, matrices.",
            ["Batteries", "degrees of freedom", "matrices"],
        ),
        ("en", ["install", "stop"], "They installed it and stopped.", ["installed", "stopped"]),
        ("en", ["art", "new", "a cross", "hat"], "The party news hates running across.", []),
        ("en", ["IT", "GPU"], "It is IT, and it has GPUs.", ["IT", "GPUs"]),
        ("en", ["Ohm's law [2] & co."], "See Ohm’s law [2] & co. here", ["Ohm’s law [2] & co."]),
        # Markup
        ("en", ["show", "name"], "Learn %1$show it works. Hello, {name}!", []),
        ("en", ["review"], "Please %sreview%s it.", ["review"]),
        ("en", ["server"], 'See https://example.org/server/setup or <a class="server">', []),
        ("en", ["server", "host"], "Run ``server start`` in /etc/server or on host_name.", []),
        ("en", ["safety valve"], "Open the <b>safety</b> valve.", ["safety</b> valve"]),
        ("en", ["safety valve"], "A safety %s valve.", []),
        ("en", ["accessibility", "cut"], "Acce&ssibility; Cu_t", ["Acce&ssibility", "Cu_t"]),
        ("en", ["side"], "Se&rver-side", ["side"]),
        ("en", ["R&D", "image"], "R&D of the :term:`image`, 50% of it", ["R&D", "image"]),
        ("ja", ["安全弁"], "<b>安全</b>弁を開く(_O)", ["安全</b>弁"]),
        ("de", ["Platz"], "Spei&cherplatz", ["platz"]),
        # Capitals
        ("en", ["IT"], "THE LICENSEE MUST READ IT.", []),
        ("en", ["IT", "CPU"], "Ask HR, PR, IT. CHECK THE CPU NOW.", ["IT", "CPU"]),
        ("en", ["Windows"], "Close all windows.", []),
        ("en", ["safety valve"], "SAFETY VALVE and Safety Valves", ["SAFETY VALVE", "Safety Valves"]),
        # Inflection
        ("en", ["take the tonsure", "found"], "He took the tonsure and founded it.", ["took the tonsure", "founded"]),
        ("en", ["found", "build", "settings"], "They find a building and a setting.", []),
        ("en", ["safety valve", "server"], "A server-side safety-valve", ["server", "safety-valve"]),
        ("ja", ["委託する", "サーバー"], "業務を委託した。サーバを開く。", ["委託し", "サーバ"]),
        ("ja", ["開く", "取り扱い", "ユーザ"], "取扱を開いたユーザー", ["取扱", "開い", "ユーザー"]),
        ("ja", ["ユーザーインターフェース"], "ユーザー・インターフェースを", ["ユーザー・インターフェース"]),
        ("ja", ["サーバー", "キー"], "serverとキーボード", []),
        ("ja", ["歳", "目（さかん）", "祭"], "1872年の祭りを目で見た", ["祭り"]),
        ("ko", ["안전밸브", "점검하다"], "안전 밸브를 점검했습니다.", ["안전 밸브", "점검했"]),
        ("ko", ["밸브", "사용", "인스턴스"], "사용자는 안전밸브와 인스턴스를", ["밸브", "인스턴스"]),
        ("zh", ["数据", "文件", "安全阀"], "文件夹中的数据类型和安全阀", ["数据", "安全阀"]),
        ("de", ["Haus", "teilen", "Tenant"], "Häuser des Tenants werden geteilt.", ["Häuser", "Tenants", "geteilt"]),
        ("de", ["virtuelle Maschine"], "mit virtuellen Maschinen", ["virtuellen Maschinen"]),
        ("de", ["anlegen", "ablegen"], "Legen Sie die Datei an, um sie abzulegen.", ["Legen", "abzulegen"]),
        ("de", ["anlegen", "Daten"], "Legen Sie das Datum an den Rand.", []),
        ("fr", ["feuille de calcul", "école", "cheval"], "L'école, les feuilles de calcul, des chevaux", ["école", "feuilles de calcul", "chevaux"]),
        ("es", ["hoja de cálculo", "guardar"], "Guarde las hojas de cálculo.", ["Guarde", "hojas de cálculo"]),
        ("ru", ["база данных", "диалоговое окно"], "в диалоговом окне базы данных", ["диалоговом окне", "базы данных"]),
        ("it", ["cartella", "accesso"], "le cartelle dell'accesso", ["cartelle", "accesso"]),
        # Compounds
        ("de", ["Speicher", "Ressource"], "Speicherressourcen im Arbeitsspeicher", ["Speicher", "ressourcen", "speicher"]),
        ("de", ["Art", "Ort"], "Karte, Artikel, Startseite, Passwort, Export, Dateiart", ["art"]),
        ("de", ["Farbe", "Platz", "Link"], "Farbcode, Speicherplätze, URL-Links", ["Farb", "plätze", "Links"]),
        ("de", ["Speicher", "Lage", "Stellung"], "Speicherung der Vorlage und Einstellungen", []),
        ("de", ["Typ", "Page", "Job", "ID"], "Standardregeltyp, Homepage, Jobs, IDs", ["typ", "page", "Jobs", "IDs"]),
        ("de", ["Flüssigkeitsstand", "Kur"], "Kurs zu Flüssigkeitsständen", ["Flüssigkeitsständen"]),
        ("de", ["Ende", "aus", "zeigen", "Intern"], "folgenden Auswahl angezeigt Systemhintergrund", []),
        ("nl", ["geheugen"], "het werkgeheugen", ["geheugen"]),
        ("sv", ["minne"], "ett minneskort i arbetsminnet", ["minne", "minnet"]),
    ],
)
def test_spotting(language, terms, line, spotted):
    (sentence,) = constrain(Glossary(language, "xx", [Entry(term, "x") for term in terms]), [line])
    assert [term.src for term in sentence.terms] == spotted
# fmt: on


def translations(entries, line, languages=("en", "de")):
    (sentence,) = constrain(Glossary(*languages, entries), [line])
    return [term.tgt for term in sentence.terms]


def test_the_entry_whose_capitals_fit_is_meant():
    entries = [Entry("Windows", "Windows"), Entry("window", "Fenster")]
    assert translations(entries, "Close all windows in Windows.") == ["Fenster", "Windows"]


@pytest.mark.parametrize(
    ("line", "expected"),
    [("Open the book.", ["Buch"]), ("Please book it.", ["buchen"]), ("Book a room.", ["buchen"])],
)
def test_a_term_is_found_only_as_its_part_of_speech(line, expected):
    noun, verb = Entry("book", "Buch", pos="NOUN"), Entry("book", "buchen", pos="VERB")
    assert translations([noun, verb], line) == expected
    assert translations([verb], line) == [text for text in expected if text == "buchen"]


def test_a_ban_on_another_spelling_makes_the_term_literal():
    entries = [Entry("server", "サーバー"), Entry("server", "サーバ", banned=True)]
    (sentence,) = constrain(Glossary("en", "ja", entries), ["Start the server."])
    assert not sentence.terms[0].dictionary_form and not sentence.banned


@pytest.mark.parametrize(
    ("code", "term", "some"),
    [
        ("en", "temple", ["temples"]),
        ("en", "found", ["founded"]),
        ("en", "take the tonsure", ["took the tonsure", "taking the tonsure"]),
        ("en", "bill of lading", ["bills of lading"]),
        ("de", "teilen", ["teilt", "geteilt"]),
        ("de", "Reifendruckventil", ["Reifendruckventile"]),
        ("de", "virtuelle Maschine", ["virtuellen Maschinen"]),
        ("fr", "feuille de calcul", ["feuilles de calcul"]),
        ("ru", "база данных", ["базы данных"]),
    ],
)
def test_the_listed_forms_are_accepted(code, term, some):
    language = Language.of(code)
    forms = accepted_forms(term, language)
    assert forms[0] == term and set(some) <= set(forms)
    frame = "They have {} it." if code == "en" else "{}"
    assert [form for form in some if not holds(frame.format(form), term, language)] == []


@pytest.mark.parametrize("code", ["ja", "en", "de", "fr", "ko", "zh"])
def test_any_text_can_be_a_term_or_a_line(code, seed=0):
    generator = random.Random(seed)
    pieces = [
        *"…㍿ｻﾞ・ー寺（）ßİﬁé-’.&_ %s\u0301\t를ㆍ1A",
        "サーバ",
        "開く",
        "하다",
        "Speicher",
        "an",
        "<b>",
        "  ",
    ]
    terms, lines = (
        ["".join(generator.choices(pieces, k=generator.randint(1, most))) for _ in range(150)]
        for most in (3, 14)
    )
    language = Language.of(code)
    matches = list(Matcher(terms, language).find(lines).rows())
    assert matches and all(0 <= start < end <= len(lines[n]) for n, start, end, _ in matches)
    assert all(accepted_forms(term, language)[0] == term for term in terms)


def test_a_term_that_repeats_is_labelled_in_order():
    line = " ".join(["a"] * 10_000)
    (sentence,) = label(Glossary("xx", "yy", [Entry("a", "a")]), [(line, line)], ("tokenized",) * 2)
    assert len(sentence.terms) == 10_000 and sentence.partial
    assert all(term.src_span == term.tgt_span for term in sentence.terms)


def test_the_greedy_choice_is_the_same_when_compiled(monkeypatch):
    generator = np.random.default_rng(0)
    starts = generator.integers(0, 200, (300, 2))
    places = np.stack([starts, starts + generator.integers(1, 6, (300, 2))], 2).reshape(-1, 4)
    order = generator.permutation(300)
    chosen = overlap.without_overlap(places, order)
    monkeypatch.setattr(overlap, "_MOST_INTERPRETED", 0)
    monkeypatch.setattr(overlap, "_MOST_WITHOUT_NUMBA", 0)
    assert len(chosen) > 20 and chosen.tolist() == overlap.without_overlap(places, order).tolist()


def phrases(generator, count, most):
    words = ["a", "ab", "b", "ba", "ｂ", "寺", "山寺", "-"]
    return [" ".join(generator.choices(words, k=generator.randint(0, most))) for _ in range(count)]


def every_match(line, terms):
    """Each run of whole words that is a term, with what it folds to, in order."""
    words, keys = list(re.finditer(r"\S+", line)), set(map(fold, terms))
    spans = [(a.start(), b.end()) for n in range(len(words)) for a, b in zip(words, words[n:])]
    return [((a, b), fold(line[a:b])) for a, b in sorted(spans) if fold(line[a:b]) in keys]


def longest_first(matches):
    chosen = []
    for match in sorted(matches, key=lambda match: [a - b for a, b in match]):
        if all(b <= c or d <= a for other in chosen for (a, b), (c, d) in zip(match, other)):
            chosen.append(match)
    return sorted(chosen)


@pytest.mark.parametrize("seed", range(20))
def test_the_matcher_against_every_span(seed):
    generator = random.Random(seed)
    terms, lines = phrases(generator, seed, 3), phrases(generator, 20, 12)
    matcher, text = Matcher(terms, Language.of("xx")), Analysed.of("tokenized", lines)
    expected = [every_match(line, terms) for line in lines]
    assert sorted(
        {(n, (a, b), fold(terms[k])) for n, a, b, k in matcher.find_all(text).rows()}
    ) == sorted((n, *match) for n, each in enumerate(expected) for match in each)
    assert [(n, (a, b)) for n, a, b, _ in matcher.find(text).rows()] == [
        (n, span)
        for n, each in enumerate(expected)
        for (span,) in longest_first([(span,) for span, _ in each])
    ]


@pytest.mark.parametrize("seed", range(20))
def test_labels_against_every_pair_of_spans(seed):
    generator = random.Random(seed)
    columns = [list(map(fold, phrases(generator, 3 * seed, 2))) for _ in range(2)]
    listed = {(fold(src), fold(tgt)) for src, tgt in zip(*columns)}
    pairs = list(zip(phrases(generator, 20, 12), phrases(generator, 20, 12)))
    glossary = Glossary("xx", "yy", list(map(Entry, *columns)))
    for pair, sentence in zip(pairs, label(glossary, pairs, ("tokenized",) * 2), strict=True):
        matches = product(*map(every_match, pair, columns))
        assert [(term.src_span, term.tgt_span) for term in sentence.terms] == longest_first(
            (s, t) for (s, a), (t, b) in matches if (a, b) in listed
        )


def test_many_batches_give_the_same_as_one_with_or_without_the_cache(sample, monkeypatch, tmp_path):
    pairs = [(s.src, s.tgt) for s in sample.sentences[:90]]
    entries = [Entry(t.src, t.tgt) for s in sample.sentences[:40] for t in s.terms]
    glossary = Glossary("ja", "en", entries)
    machine = {"workers": Workers(1), "cache": Cache(tmp_path)}

    def both():
        sources = [src for src, _ in pairs]
        return [*label(glossary, pairs, **machine), *constrain(glossary, sources, **machine)]

    whole = both()
    monkeypatch.setattr(workers, "BATCH_LINES", 40)
    monkeypatch.setattr(shards, "MIN_CACHED_LINES", 1)
    assert whole[0].terms and both() == whole and not any(tmp_path.iterdir())
    shards.analyse_corpus(pairs, ("sudachi", "english"), **machine)
    monkeypatch.setattr(Analysed, "of", lambda *_: pytest.fail("analysed again"))
    assert both() == whole


def test_only_trusted_mined_entries_are_enforced():
    entries = [
        Entry("寺", "temple", False, 9, 0.9, 0.6, 0.5),
        Entry("寺", "tera", False, 4, 0.9, 0.3, 0.3),
        Entry("寺", "hall", False, 2, 0.9, 0.1, 0.02),
        Entry("人", "man", False, 9, 0.9, 1.0, 0.2),
        Entry("山", "mountain"),
    ]

    def enforced(trust):
        (sentence,) = constrain(Glossary("ja", "en", entries), ["人と山と寺"], trust=trust)
        return [(term.tgt, *term.alternatives) for term in sentence.terms]

    assert enforced(None) == [("mountain",), ("temple", "tera")]
    assert enforced(Trust(0, 0, 0))[0] == ("man",)


def test_forbidden_entries_become_bans(run, write):
    glossary = write(
        "g.csv", "ja,en,status\n寺,temple,\n寺,church,forbidden\n,stuff,deprecated\n教会,church,\n"
    )
    text = ["--glossary", glossary, "--src", write("ja", "寺です。\n山です。\n寺と教会\n")]
    fields = [line.split("\t")[1:] for line in run("constrain", *text)]
    assert [
        [field.get("term") or field["not"] for field in map(json.loads, row)] for row in fields
    ] == [
        ["temple", ["stuff", "church"]],
        [["stuff"]],
        ["temple", "church", ["stuff"]],
    ]
    assert run("constrain", *text, "--plain")[0] == "寺です。\ttemple"


def test_a_glossary_is_turned_to_fit_the_text(run, write):
    glossary = write("g.tsv", "ja\ten\n寺\ttemple\n")
    assert run("constrain", "--glossary", glossary, "--src", write("en", "Two temples.")) == [
        'Two temples.\t{"term": "寺", "source": "temples"}'
    ]
