"""Chinese: jieba's words and tags."""

from collections.abc import Callable, Container, Iterator
from functools import cache

from .morphology import CompoundPart, Morphology, parts_by_length
from .tokens import Analysis, Form
from .words import split_words, tag_by_shape

# By the first letter of jieba's tag. Its content words are nouns or verbs as the sentence needs,
# whatever its dictionary says, so they get no tag.
_FUNCTION_CLASSES = {"p": "ADP", "c": "CCONJ", "r": "PRON", "u": "PART", "y": "PART", "e": "INTJ"}
# Most of jieba's adverbs, measure words and words of place are also parts of terms. These are not.
_LISTED = {
    **dict.fromkeys("是 有 可以 能 能够 会 要 请 应 应该 必须 须 将".split(), "AUX"),
    **dict.fromkeys("中 上 时 之间 之前 之后 以下 以上".split(), "ADP"),
    **dict.fromkeys("不 也 亦 都 就 则 还 仍 再 已 已经 仅 只 很 更 即".split(), "PART"),
    **dict.fromkeys("个 一个 一些 两个 多个 所有 一种".split(), "DET"),
}
_SHORTEST_WORD = 2  # characters, of a part of a compound
_LONGEST_COMPOUND = 16


def jieba(lines: list[str]) -> Iterator[Analysis]:
    """The analyser. Without jieba's HMM, a word that it does not know falls into characters."""
    import rjieba

    for line in lines:
        starts: list[int] = []
        forms: list[Form] = []
        for start, run, is_chinese in _runs(line):
            for word, tag in rjieba.tag(_simplified(run), False) if is_chinese else [(run, "")]:
                starts.append(start)
                forms.append(_form(line[start : start + len(word)], word, tag))
                start += len(word)
        yield starts, forms


def _simplified(run: str) -> str:
    """The characters in the script of jieba's dictionary, one for one."""
    simplified = _converter()(run)
    return simplified if len(simplified) == len(run) else run


@cache
def _converter() -> Callable[[str], str]:
    """Hong Kong's table holds the standard characters, which Taiwan uses, and its own variants."""
    from opencc import OpenCC

    return OpenCC("hk2s").convert


def _runs(line: str) -> Iterator[tuple[int, str, bool]]:
    """Each run of Chinese characters, and each other token, with where it starts."""
    for start, word in zip(*split_words(line)):
        yield start, word, "\u3400" <= word[0] <= "\u9fff" or word[0] >= "\U00020000"


@cache
def _form(word: str, simplified: str, tag: str) -> Form:
    pos = _LISTED.get(simplified) or _FUNCTION_CLASSES.get(tag[:1]) or tag_by_shape(word)
    return word, pos, "", word


class ChineseMorphology(Morphology):
    """Words have one form, but jieba lists some phrases, such as 数据类型, as words."""

    has_compounds = True

    def compound_parts(self, compound: str, words: Container[str]) -> Iterator[CompoundPart]:
        """数据 in 数据类型 (data type), but not 文件 in 文件夹 (folder)."""
        if compound[0] < "\u3400" or len(compound) > _LONGEST_COMPOUND:
            return iter(())
        return parts_by_length(compound, words, _SHORTEST_WORD, _SHORTEST_WORD)
