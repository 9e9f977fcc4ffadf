"""Check translations against a glossary: missing, forbidden and inconsistent terms, and markup.

It ends with status 3 if there are findings.
"""

import json
import re
import sys
from argparse import ArgumentParser, Namespace
from collections import Counter
from collections.abc import Iterator
from typing import TYPE_CHECKING

from ..errors import InputError, mark_incomplete
from . import options

if TYPE_CHECKING:
    from ..checking.findings import Finding

_COLUMNS = ("kind", "file", "unit", "term", "expected", "found", "message", "src", "tgt")
_LONGEST_SHOWN = 1000  # characters of a text, in a line
# A control character could end a finding's line, or drive the terminal.
_CONTROL = re.compile(r"[\x00-\x08\x0a-\x1f\x7f-\x9f]")


def add_arguments(parser: ArgumentParser) -> None:
    """The command's options."""
    options.add_glossary(parser, required=True)
    parser.add_argument(
        "-o",
        "--output",
        type=options.output_of("xlsx"),
        metavar="FILE",
        help="a name that ends in .xlsx or .json gives that format (default: standard output)",
    )
    parser.add_argument("--json", action="store_true", help='write {"findings": [...]}')
    options.add_coverage(parser)
    options.add_corpus(parser)
    options.add_languages(parser)
    options.add_machine(parser)


def run(arguments: Namespace) -> None:
    """Write the findings, and say how many there are."""
    from ..checking.audit import check
    from ..formats.files import suffix
    from . import inputs

    kind = suffix(arguments.output or "")
    if arguments.json and kind == ".xlsx":
        raise InputError("--json and a name that ends in .xlsx contradict each other")
    trust = options.trust(arguments)
    corpus, glossary = inputs.corpus_and_glossary(arguments, trust)
    analysers = inputs.analysers(arguments, corpus)
    with options.machine(arguments) as (workers, _):
        findings = check(glossary, corpus.units, analysers, trust, workers=workers)
    if findings:
        mark_incomplete()
    _write(findings, arguments.output, ".json" if arguments.json else kind)
    print(f"{corpus.tally}; {_summary(findings)}", file=sys.stderr)


def _write(findings: list[Finding], file: str | None, kind: str) -> None:
    from ..formats.writing import write_bytes, write_lines

    if kind == ".xlsx":
        from ..formats.xlsx import xlsx_bytes

        rows = [[getattr(finding, column) for column in _COLUMNS] for finding in findings]
        with write_bytes(file) as stream:
            stream.write(xlsx_bytes([_COLUMNS, *rows], "Findings"))
    elif kind == ".json":
        records = [vars(finding) for finding in findings]
        write_lines(file, [json.dumps({"findings": records}, ensure_ascii=False)])
    else:
        write_lines(file, map(_escaped, _compiler_lines(findings)))


def _compiler_lines(findings: list[Finding]) -> Iterator[str]:
    """One line a finding, so that editors and `grep` can follow them."""
    for each in findings:
        texts = " → ".join(map(_shortened, (each.src, each.tgt)))
        yield f"{each.file}:{each.unit}: {each.kind}: {each.message} [{texts}]"


def _escaped(line: str) -> str:
    return _CONTROL.sub(lambda match: f"\\x{ord(match[0]):02x}", line)


def _shortened(text: str) -> str:
    return text if len(text) <= _LONGEST_SHOWN else text[:_LONGEST_SHOWN] + "…"


def _summary(findings: list[Finding]) -> str:
    counts = Counter(finding.kind for finding in findings)
    listed = ", ".join(f"{count:,} {kind}" for kind, count in counts.most_common())
    return f"findings: {listed}" if findings else "no findings"
