"""WAT's term lists: one term a line, and an empty line to end each sentence's block."""

from collections.abc import Iterable, Iterator

from ...records import Sentence


def block_lines(sentence: Sentence) -> list[str]:
    """A sentence's target terms, and the empty line that ends them."""
    return [*(" ".join(term.tgt.splitlines()) for term in sentence.terms if term.tgt), ""]


def parse_blocks(lines: Iterable[str]) -> Iterator[list[str]]:
    """Each sentence's terms."""
    block: list[str] = []
    for line in map(str.strip, lines):
        if line:
            block.append(line)
        else:
            yield block
            block = []
    if block:
        yield block
