"""Check translations: terms, numbers, omissions, untranslated text, consistency and markup.

It ends with status 3 if it is certain of a fault.
"""

import json
import os
import re
import sys
from argparse import ArgumentParser, Namespace
from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING, Any

from ..checking.kinds import ERROR, KINDS
from ..errors import InputError, mark_incomplete
from . import options

if TYPE_CHECKING:
    from ..checking.findings import Finding

_LONGEST_SHOWN = 1000  # characters of a text, in a line
# A control character could end a finding's line, or drive the terminal.
_CONTROL = re.compile(r"[\x00-\x08\x0a-\x1f\x7f-\x9f]")


def add_arguments(parser: ArgumentParser) -> None:
    """The command's options."""
    options.add_glossary(parser)
    parser.add_argument(
        "-o",
        "--output",
        type=options.output_of("xlsx"),
        metavar="FILE",
        help="a name that ends in .xlsx or .json gives that format (default: standard output)",
    )
    parser.add_argument("--json", action="store_true", help='write {"findings": [...]}')
    several: dict[str, Any] = {"nargs": "+", "action": "extend", "default": []}
    parser.add_argument(
        "--memory",
        type=options.Input,
        metavar="PATH",
        help="more translations, from which to learn what a small delivery has left out",
        **several,
    )
    parser.add_argument(
        "--skip", choices=KINDS, metavar="KIND", help=f"any of {', '.join(KINDS)}", **several
    )
    parser.add_argument(
        "--accepted",
        type=options.Input,
        metavar="F.xlsx",
        help="an earlier sheet; its findings that are marked as accepted are not reported again",
        **several,
    )
    parser.add_argument("--strict", action="store_true", help="warnings give status 3 too")
    options.add_coverage(parser)
    options.add_corpus(parser)
    options.add_languages(parser)
    options.add_machine(parser)


def run(arguments: Namespace) -> None:
    """Write the findings, and say how many there are."""
    from ..checking.audit import Auditor
    from ..checking.sheet import accepted_in, holds_marks, key_of
    from ..checking.summary import summary
    from ..formats.files import suffix
    from ..formats.languages import Wanted
    from ..formats.memories.parallel import read_corpus
    from . import inputs

    kind = suffix(arguments.output or "")
    if arguments.json and kind == ".xlsx":
        raise InputError("--json and a name that ends in .xlsx contradict each other")
    is_there = kind == ".xlsx" and os.path.isfile(arguments.output)
    if is_there and os.path.getsize(arguments.output) and holds_marks(arguments.output):
        remedy = "give it as --accepted, and name another output"
        raise InputError(f"a reviewer has marked findings in it; {remedy}", arguments.output)
    keys = set().union(*map(accepted_in, arguments.accepted))
    trust = options.trust(arguments)
    corpus, glossary, analysers = inputs.text_to_check(arguments, trust)
    tags, skip = (corpus.src_lang, corpus.tgt_lang), frozenset(arguments.skip)
    memory: Iterable[tuple[str, str]] = ()
    if arguments.memory:
        memory = read_corpus(arguments.memory, Wanted.of(*tags), arguments.encoding).pairs
    with options.machine(arguments) as (workers, cache):
        auditor = Auditor(glossary, tags, analysers, trust, skip, workers, cache=cache)
        audit = auditor.audit(corpus.units, memory)

    findings = [finding for finding in audit.findings if not keys or key_of(finding) not in keys]
    accepted = [finding for finding in audit.findings if keys and key_of(finding) in keys]
    if any(arguments.strict or finding.severity == ERROR for finding in findings):
        mark_incomplete()
    _write(findings, accepted, arguments.output, ".json" if arguments.json else kind)
    for line in (*summary(findings, audit.followed, len(accepted)), str(corpus.tally)):
        print(_escaped(line), file=sys.stderr)


def _write(findings: list[Finding], accepted: list[Finding], file: str | None, kind: str) -> None:
    from ..checking.sheet import workbook
    from ..formats.writing import write_bytes, write_lines

    if kind == ".xlsx":
        with write_bytes(file) as stream:
            stream.write(workbook(findings, accepted))
    elif kind == ".json":
        records = [vars(finding) for finding in findings]
        write_lines(file, [json.dumps({"findings": records}, ensure_ascii=False)])
    else:
        write_lines(file, map(_escaped, _compiler_lines(findings)))


def _compiler_lines(findings: list[Finding]) -> Iterator[str]:
    """One line a finding, so that editors and `grep` can follow them."""
    for each in findings:
        texts = " → ".join(map(_shortened, (each.src, each.tgt)))
        doubt = "" if each.severity == ERROR else f"{each.severity}: "
        yield f"{each.file}:{each.unit}: {each.kind}: {doubt}{_shortened(each.message)} [{texts}]"


def _escaped(line: str) -> str:
    return _CONTROL.sub(lambda match: f"\\x{ord(match[0]):02x}", line)


def _shortened(text: str) -> str:
    return text if len(text) <= _LONGEST_SHOWN else text[:_LONGEST_SHOWN] + "…"
