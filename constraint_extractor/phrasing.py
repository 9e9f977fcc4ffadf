"""Words for the counts in a message."""


def counted(count: int, noun: str) -> str:
    """`1 file`, or `1,200 files`."""
    return f"{count:,} {noun}" if count == 1 else f"{count:,} {noun}s"
