import random
from decimal import Decimal

import pytest

from constraint_extractor import Language
from constraint_extractor.checking.numbers import localised, number_faults
from constraint_extractor.checking.quantities import changed_quantities
from constraint_extractor.languages.numerals import in_digits, numerals


def faults(pair, src, tgt):
    return number_faults(src, tgt, tuple(map(Language.of, pair.split("-"))))


@pytest.mark.parametrize(
    ("pair", "src", "tgt"),
    [
        ("en-fr", "1,250 mg or 2.5 ml", "1 250 mg ou 2,5 ml"),
        ("en-de", "1,250.75 kg", "1.250,75 Kilogramm"),
        ("en-de", "6 feet and 3 meters", "6 Fuß und drei Metern"),
        ("en-fr", "5 mg to 10 mg", "de 5 à 10 mg"),
        ("en-fr", "$5 million, or 12%", "5 millions de dollars, ou 12 pour cent"),
        ("en-de", "2.5 billion euros", "2,5 Mrd. €"),
        ("en-de", "at 9 pm, or at 10:00", "um 21 Uhr oder um 10 Uhr"),
        ("en-fr", "at 10.30 in the 1980s", "à 10 h 30 dans les années 80"),
        ("en-fr", "the 18th century, 2019-20", "le XVIIIe siècle, 2019-2020"),
        ("en-fr", "within thirty days, one of them", "dans les 30 jours"),
        ("en-de", "Take 1 tablet.", "Nehmen Sie eine Tablette."),
        ("en-de", "version 1.2.3 of 12.03.2020", "Version 1.2.3 vom 12. März 2020"),
        ("en-de", "R&D, item #4", "Forschung und Entwicklung, Nr. 4"),
        ("en-ja", "30,000 people on March 5", "3月5日に3万人"),
        ("en-zh", "1.2 billion", "12亿"),
        ("ja-en", "３万５０００人、二十五歳", "35,000 people, aged 25"),
        ("ja-en", "昭和25年3月、三条で", "in March 1950, at Sanjo"),
        ("ja-en", "950年（天暦4）2月1日", "on February 1, 950"),
        ("ja-en", "嘉永3年8月7日（1850年9月12日）", "September 12, 1850"),
        ("ja-en", "役職の1つ、1人の僧", "one of the posts, and a monk"),
        ("ja-en", "100円で3割", "30% for 100 yen"),
        ("ja-en", "1日で、1か月後に", "in a day, after a month"),
        ("ja-en", "1日あたり123人", "123 people daily"),
        ("en-fr", "for 1 week", "pendant une semaine"),
        ("en-zh", "a return of -0.6%, backed 100%", "回报率为负0.6%，有百分之百的支持"),
        ("en-ko", "9 per cent", "9 퍼센트"),
        ("en-fr", "five per cent", "cinq pour cent"),
        ("xx-yy", "1,250 and 2.5", "1.250 und 2,5"),
    ],
)
def test_another_form_is_no_fault(pair, src, tgt):
    assert faults(pair, src, tgt) == []


@pytest.mark.parametrize(
    ("pair", "src", "tgt", "found"),
    [
        ("en-fr", "It may act under subsection 53(2).", "Il peut agir selon 53(5).", "5"),
        ("en-fr", "On 3 March it closed.", "Le 35 mars, il a fermé.", "35"),
        ("en-fr", "CoV-2 may infect both.", "Le CoV-7 peut infecter les deux.", "CoV-7"),
        ("en-zh", "It ends on April 4.", "于45月4日结束。", "45月"),
    ],
)
def test_a_word_does_not_hide_a_changed_numeral(pair, src, tgt, found):
    changed = changed_quantities(src, tgt, tuple(map(Language.of, pair.split("-"))))
    assert [fault.found for fault, _ in changed] == [found]


@pytest.mark.parametrize(
    ("pair", "src", "tgt", "expected", "found", "spelling"),
    [
        ("en-fr", "2.5 mg", "25 mg", "2.5 mg", "25 mg", "2,5 mg"),
        ("en-fr", "50 µg/kg", "50 mg/kg", "50 µg/kg", "50 mg/kg", "50 µg/kg"),
        ("en-fr", "50 mg/kg", "50 mg", "50 mg/kg", "50 mg", "50 mg/kg"),
        ("en-de", "6 feet deep", "6 Meter tief", "6 feet", "6 Meter", "6 Fuß"),
        ("en-fr", "¥800,000", "800 000 livres", "¥800,000", "800 000 livres", "800 000 ¥"),
        ("en-de", "5 billion", "5 Billionen", "5 billion", "5 Billionen", "5.000.000.000"),
        ("en-fr", "fourteen days", "quarante jours", "fourteen days", "quarante jours", "14 jours"),
        ("en-fr", "for 14 days", "pendant 14 semaines", "14 days", "14 semaines", "14 jours"),
        ("en-de", "down to -5 today", "heute bis 5", "-5", "5", "-5"),
        ("en-de", "by 12%", "um 12", "12%", "12", "12 %"),
        ("en-fr", "H5N1 is rare", "H5N2 est rare", "H5N1", "H5N2", "H5N1"),
        ("en-fr", "under < 20", "sous 20", "<", "", "<"),
        ("en-de", "C++ code", "C Code", "C++", "", "C++"),
        ("en-de", "in 1990 and 1991", "1990", "1991", "", "1991"),
        ("ja-en", "244,890人", "24,890 people", "244,890", "24,890", "244,890"),
        ("ja-en", "3万人", "3,000 people", "3万", "3,000", "30,000"),
        ("ja-en", "三万人", "3,000 people", "三万", "3,000", "30,000"),
        ("ja-en", "昭和25年", "in 1925", "25年", "1925", "1950"),
        ("en-fr", "A bank in subsection (1)", "Une banque au paragraphe", "1", "", "1"),
        ("ja-en", "3か月後", "after March", "3か月", "", "3 months"),
        ("ja-en", "1月に生まれた僧", "a monk was born", "1月", "", "January"),
        ("ja-en", "1月に", "in March", "1月", "March", "January"),
    ],
)
def test_a_fault_says_what_to_write(pair, src, tgt, expected, found, spelling):
    (fault,) = faults(pair, src, tgt)
    assert (fault.expected, fault.found, fault.spellings[0]) == (expected, found, spelling)
    if fault.tgt_span:
        start, end = fault.tgt_span
        assert faults(pair, src, tgt[:start] + spelling + tgt[end:]) == []


def test_a_number_that_is_made_up():
    (fault,) = faults("ja-en", "鎌倉時代", "the Kamakura period (1185)")
    assert fault.message == "'1185' is added"


@pytest.mark.parametrize("code", ["en", "de", "fr", "ru", "ja", "de-CH"])
def test_a_value_is_read_as_it_was_written(code):
    generator, language = random.Random(code), Language.of(code)
    for _ in range(200):
        value = Decimal(
            generator.randrange(10 ** generator.randint(1, 10))
        ) / 10 ** generator.randint(0, 3)
        (quantity,) = numerals(f"a {in_digits(value, language)}.", language)
        assert quantity.values == (value,)


@pytest.mark.parametrize(
    ("code", "copied", "expected"),
    [
        ("fr", "1,250", "1 250"),
        ("de", "1,250", "1.250"),
        ("de", "1.250", "1,250"),
        ("ja", "1,250", "1,250"),
        ("de", "2.5", "2.5"),
        ("de", "`1,250`", "`1,250`"),
    ],
)
def test_a_copy_that_would_be_misread_is_rewritten(code, copied, expected):
    text = f"x {copied} mg"
    assert localised(text, text, (Language.of("en"), Language.of(code))) == f"x {expected} mg"


def test_the_digit_of_a_name_is_no_count():
    languages = Language.of("en"), Language.of("ru")
    assert changed_quantities("Two 3D objects", "Два трёхмерных объекта", languages) == []


def test_a_numeral_in_a_name_excuses_no_number():
    (fault,) = faults("ja-en", "千々石は1569年9月に生まれた。", "Born on September 1000, 1569.")
    assert fault.found == "1000"
