"""Which part of a translation belongs to which part of its source."""

from collections.abc import Iterator

from ...checking.readable import general_branch, is_piped_plural
from ...languages.language import Language
from ...languages.splitting import sentences_of
from ...markup.segments import Segment
from ...markup.selectors import Selector, selectors_in
from ...records import Span

_LEAST_RATIO = 0.5  # of two sentences' shares of their texts, if they translate each other


def branch_pairs(src: str, tgt: str, offset: int = 0) -> Iterator[tuple[str, Span]]:
    """Each branch of a plural or select message in the translation, with its source.

    Any other text is one such pair.
    """
    wanted, written = list(selectors_in(src)), list(selectors_in(tgt))
    if is_piped_plural(src):
        singular, plural, forms = src.split("|")[0], src.split("|")[-1], tgt.split("|")
        for k, form in enumerate(forms):
            yield (plural if k or len(forms) == 1 else singular), (offset, offset + len(form))
            offset += len(form) + 1
        return
    if not written or len(wanted) != len(written):
        yield src, (offset, offset + len(tgt))
        return
    src_position = position = 0
    for source, selector in zip(wanted, written):
        yield src[src_position : source.span[0]], (offset + position, offset + selector.span[0])
        yield from _branches(source, selector, tgt, offset)
        src_position, position = source.span[1], selector.span[1]
    yield src[src_position:], (offset + position, offset + len(tgt))


def _branches(
    source: Selector, selector: Selector, tgt: str, offset: int
) -> Iterator[tuple[str, Span]]:
    position = selector.span[0] + len(selector.head)
    for key, branch in selector.branches.items():
        position = tgt.index(branch, tgt.index(key, position) + len(key))
        own_source = source.branches.get(key, general_branch(source))
        yield from branch_pairs(own_source, branch, offset + position)
        position += len(branch)


def sentence_around(
    src: str, tgt: str, span: Span, languages: tuple[Language, Language]
) -> tuple[Span, Span]:
    """The source's sentence that holds a span, and its translation; or else both texts."""
    sources, targets = (
        sentences_of(Segment(text), language, True, ())
        for text, language in zip((src, tgt), languages)
    )
    for source, target in zip(sources, targets) if len(sources) == len(targets) > 1 else ():
        shares = sorted(((source[1] - source[0]) / len(src), (target[1] - target[0]) / len(tgt)))
        if source[0] <= span[0] and span[1] <= source[1] and shares[0] >= _LEAST_RATIO * shares[1]:
            return source, target
    return (0, len(src)), (0, len(tgt))
