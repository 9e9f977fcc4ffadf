"""The program behind `constraint-extractor translate`: lines in, plain translations out."""

import sys
from itertools import count, islice

from constraint_extractor.formats.files import read_lines

from .task import reporting
from .translator import Translator

_BUFFER = 2000  # lines that are sorted by length together


def main() -> None:
    with reporting():
        translator = Translator(*sys.argv[1:])
        file = translator.cfg.interactive.input
        size = translator.cfg.interactive.buffer_size or (
            1 if file == "-" and sys.stdin.isatty() else _BUFFER
        )
        lines = read_lines(file, limit=sys.maxsize - 3)
        for first in count(0, size):
            if not (buffer := list(islice(lines, size))):
                break
            print(
                *("\t".join(texts) for texts in translator.nbest(buffer, first)),
                sep="\n",
                flush=True,
            )


if __name__ == "__main__":
    main()
