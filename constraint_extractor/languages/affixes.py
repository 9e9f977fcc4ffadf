"""Languages whose words have too many forms to list. The grammars are model-written.

A word of a text is a form of a term if it is one of the term's stems, with affixes that the
language has. Each language's table of lemmas still serves for irregular forms.
"""

import re
from collections.abc import Container, Iterator
from dataclasses import dataclass
from functools import cached_property, lru_cache
from itertools import islice, product

from .inflecting import InflectingMorphology, has_table
from .morphology import CompoundPart, Morphology

_SHORTEST_STEM, _SHORTEST_WORD = 3, 2  # letters
_LONGEST_PREFIX, _LONGEST_SUFFIX, _LONGEST_WORD = 4, 12, 64
_SURE_PART = 4  # so long a stem is hardly inside a compound by chance
_LONG_PART = 5  # and so long a rest is hardly a mere affix
_MOST_VARIANTS = 200  # of a term of several words
_OPTIONAL_MARKS = re.compile("[\xad\u0307\u0591-\u05bd\u05bf-\u05c7\u0640\u064b-\u0652]")


@dataclass(frozen=True)
class Grammar:
    """`suffixes` and `prefixes` are regular expressions, which also match nothing."""

    suffixes: str
    # Each `old>new` says how the end of a word may change before a suffix; `old` is a pattern.
    # The steps are parted by `;`, and each step also changes what the earlier ones gave.
    changes: str
    prefixes: str = ""
    same_letters: tuple[str, str] = ("", "")  # each of the first is read as that of the second
    article: str = ""  # that a term may be listed with
    has_compounds: bool = False
    # What a verb's lemma ends in; or, where the lemma is a bare stem, what makes its infinitive.
    verb_endings: tuple[str, ...] = ()
    infinitive_suffixes: tuple[str, ...] = ()


GRAMMARS = {
    "fi": Grammar(
        suffixes="""[aeiouyäö]?[ij]? (?:[aeiouyäö]?n|t|[aä]|tt?[aä]|ss[aä]|st[aä]|ll[aäe]|lt[aä]
            |n[aä]|ks[ie]|h?[aeiouyäö]n?|s[ei][ei]n|[dt]?t?en?|ne)?
            (?:ni|si|ns[aä]|mme|nne|[aäe]n)? (?:kin|k[aä][aä]n|k[oö]|h[aä]n)?""",
        changes=r"""nen>s s>ks ([uy])s>\1t in>im ([aeiouyäö])s>\1 [aeiouyäö]>;
            kk>k pp>p tt>t nt>nn lt>ll rt>rr nk>ng mp>mm (?<=[haeiouyäö])t>d
            (?<!p)p>v (?<=[lraeiouyäö])k> ([ktp])>\1\1 d>t nn>nt mm>mp""",
        verb_endings=("a", "ä"),
        has_compounds=True,
    ),
    "hu": Grammar(
        suffixes="""(?:[aeoö]?[kmd]|j?[aeáé]?i(?:[mdk]|nk|t[oe]k)?|j?[aeáé]|j?[uü]k|[uü]?nk)? é?
            (?:[aeoö]?tt?|[eoö]?n|n[ae]k|b[ae]n?|b[óő]l|r[ae]|r[óő]l|t[óő]l|n[áé]l|h[oeö]z|ig|ért
            |ként|kor|[a-z]{1,2}[ae]l|[a-z][áé]|[uü]l|[aeoö]?s|j?[úű]|[oe]?nként)?""",
        changes=r"""a>á e>é [oeö]([glmnrsk])>\1 á([a-z])>a\1 é([a-z])>e\1 í([a-z])>i\1
            ú([a-z])>u\1 ő>e""",
        infinitive_suffixes=("ni", "ani", "eni"),
        has_compounds=True,
    ),
    "tr": Grammar(
        suffixes="""(?:l[ae]r)? (?:s?[iuü]|[iuü]?[mn](?:[iuü]z)?)?
            (?:[yn]?[aeiuü]|n?[dt][ae](?:n|ki)?|n?[iuü]n|y?l[ae]|l[iuü]|s[iuü]z)?
            (?:[dt][iuü]r)?""",
        changes=r"s[iuü]> [iuü]>; k>ğ nk>ng p>b ç>c t>d [iuü]([lmnrz])>\1",
        same_letters=("ı", "i"),
        verb_endings=("mak", "mek"),
        infinitive_suffixes=("mak", "mek"),
    ),
    "cs": Grammar(
        suffixes="""(?:ov|n)?
            (?:[aeiouyáéíýěů]|ou|[eěéaáíýů]m[iua]?|mi|[eáíý]ch|[éí]ho|ému|ovi)?""",
        changes=r"""[aeoyáéíýě]>; [eě]([kclnň])>\1 ů([a-zř])>o\1 ([^aeiouy])([kbn])>\1e\2; k>c h>z
            ch>š r>ř ň>n ck>čt sk>št""",
        verb_endings=("t", "ci"),
    ),
    "pl": Grammar(
        suffixes="""(?:ow)? i? (?:[aeiouyąę]|ów|owi|[eo]m|ami|ach|ego|emu|ej|y?ch|y?mi?)?""",
        changes=r"""i?[aeioy]> nie>ń; i?e([kcń])>\1 ó([a-zł])>o\1 ą([dbz])>ę\1
            ([^aeiouy])([kłn])>\1e\2;
            st>ści t>ci d>dzi r>rz k>c g>dz ł>l ń>ni ś>si ć>ci ź>zi ch>sz""",
        verb_endings=("ć", "c"),
    ),
    "ar": Grammar(
        prefixes="[وف]? (?:[بك]?(?:ال)?|لل?)",
        suffixes="(?:ة|ت|ات|ي[ةا]|ت?[اي]ن?|ون)? (?:[يكه]|ها|نا|[كه](?:م|ما|ن))?",
        # After the endings come the commonest patterns of broken plurals.
        changes=r"""ة> ات> ^(.)(.)>\1\2و\2 ^(..)(.)>\1و\2 ^(..)([^ا])>ا\1ا\2 ^(..)ا>ا\1اء
            ^(م.)(..)>\1ا\2""",
        same_letters=("أإآى", "اااي"),
        article="ال",
    ),
    "he": Grammar(
        prefixes="ו? (?:כ?ש)? [בכלמ]? ה?",
        suffixes="(?:ה|ת|ימ|ות|יות)? (?:י|י?[וכה]|י?נו|י?[כה][מנ]|[מנ])?",
        changes="ה> ת> ית>י ימ> ות>",
        same_letters=("ךםןףץ", "כמנפצ"),
        article="ה",
    ),
}


def morphology_for(code: str) -> Morphology:
    """The morphology of a language that has no module of its own."""
    if code in GRAMMARS:
        return AffixingMorphology(GRAMMARS[code], InflectingMorphology(code))
    if code == "vi":
        return VietnameseMorphology()
    return InflectingMorphology(code) if has_table(code) else Morphology()


class AffixingMorphology(Morphology):
    """Finds words by their stems. Lemmas and the forms to write come from the table."""

    def __init__(self, grammar: Grammar, table: InflectingMorphology) -> None:
        self._grammar, self._table = grammar, table
        self.has_compounds = grammar.has_compounds
        self._is_suffix = re.compile(grammar.suffixes, re.VERBOSE).fullmatch
        self._is_prefix = re.compile(grammar.prefixes, re.VERBOSE).fullmatch
        self._same_letters = str.maketrans(*grammar.same_letters)
        self._stems = lru_cache(1 << 16)(self._find_stems)

    @cached_property
    def _steps(self) -> list[list[tuple[re.Pattern[str], str]]]:
        steps = (step.split() for step in self._grammar.changes.split(";"))
        changes = ([change.rsplit(">", 1) for change in step] for step in steps)
        return [[(re.compile(f"(?:{old})$"), new) for old, new in step] for step in changes]

    def lemma(self, word: str, pos: str = "") -> str:
        """By the table."""
        return self._table.lemma(word, pos)

    def forms(self, word: str) -> list[str]:
        """By the table."""
        return self._table.forms(word)

    def may_be_verb(self, term: str) -> bool:
        """False for a word that the table has, and not as a form of a verb."""
        grammar, table = self._grammar, self._table
        tells_verbs = grammar.verb_endings or grammar.infinitive_suffixes
        if not tells_verbs or not table.is_common_word(term):
            return True
        lemma = table.lemma(term)
        infinitives = (lemma + suffix for suffix in grammar.infinitive_suffixes)
        return lemma.endswith(grammar.verb_endings) or any(map(table.is_common_word, infinitives))

    def bases(self, word: str, pos: str, lemma: str) -> list[str]:
        """The table's lemmas, and what is left of the word without each pair of affixes."""
        plain = self._plain(word)
        starts = [k for k in range(_LONGEST_PREFIX + 1) if self._is_prefix(plain[:k])]
        stems = [
            plain[start:end]
            for end in range(max(len(plain) - _LONGEST_SUFFIX, 0), len(plain) + 1)
            if self._is_suffix(plain[end:])
            for start in starts
            if end - start >= _SHORTEST_WORD
        ]
        # An analyser's guess at a lemma may be the first part of a compound, so it is not used.
        return [*self._table.bases(word, pos, word), plain, *stems]

    def variants(self, term: str) -> list[str]:
        """Each word as each of its stems."""
        phrases = product(*map(self._stems, term.split()))
        return [*self._table.variants(term), *map(" ".join, islice(phrases, _MOST_VARIANTS))]

    def compound_parts(self, compound: str, words: Container[str]) -> Iterator[CompoundPart]:
        """A stem with a word before it, or after it, or both."""
        size = len(compound)
        if not self.has_compounds or size > _LONGEST_WORD or not compound.isalpha():
            return
        for start in (0, *range(_SHORTEST_STEM, size - _SHORTEST_STEM + 1)):
            for end in range(size, start + _SHORTEST_STEM - 1, -1):
                stem = compound[start:end]
                if stem not in words or (start and not self._is_word(compound[:start], stem)):
                    continue
                if start and self._is_suffix(compound[end:]):
                    yield CompoundPart(start, size, stem)
                elif self._is_word(compound[end:], stem):
                    yield CompoundPart(start, end, stem)

    def _is_word(self, text: str, beside: str) -> bool:
        """Beside a long stem, any few letters may be one."""
        if len(text) < _SHORTEST_STEM:
            return False
        is_long = len(beside) >= _SURE_PART or len(text) >= _LONG_PART
        return is_long or self._table.is_common_word(text)

    def _plain(self, word: str) -> str:
        return _OPTIONAL_MARKS.sub("", word.lower()).translate(self._same_letters)

    def _find_stems(self, word: str) -> list[str]:
        plain = self._plain(word)
        bare = plain.removeprefix(self._grammar.article)
        stems = [plain, bare]
        for step in self._steps:
            stems += [old.sub(new, stem) for stem in stems for old, new in step if old.search(stem)]
        long_enough = (stem for stem in stems if len(stem) >= _SHORTEST_STEM)
        return list(dict.fromkeys([plain, bare or plain, *long_enough]))


class VietnameseMorphology(Morphology):
    """At the end of a syllable, the tone of `oa`, `oe` and `uy` may be on either vowel."""

    _OLD = "òa óa ỏa õa ọa òe óe ỏe õe ọe ùy úy ủy ũy ụy".split()
    _NEW = "oà oá oả oã oạ oè oé oẻ oẽ oẹ uỳ uý uỷ uỹ uỵ".split()

    def variants(self, term: str) -> list[str]:
        """In each of the two spellings."""
        return [_respelt(term, self._OLD, self._NEW), _respelt(term, self._NEW, self._OLD)]


def _respelt(text: str, before: list[str], after: list[str]) -> str:
    for old, new in zip(before, after):
        text = re.sub(rf"{old}\b", new, text)
    return text
