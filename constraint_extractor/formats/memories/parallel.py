"""Parallel text in any of its formats: one file, several, or folders of them."""

import os
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from operator import itemgetter
from typing import NamedTuple

from ...errors import InputError, naming, report_skipped
from ...markup.segments import Origin, Segment
from ...phrasing import counted
from ..files import MAX_LINE, File, as_list, in_step, peek, read_lines
from ..languages import ASK_FOR_LANGUAGES, SAMPLED, UNNAMED, LanguageError, Wanted
from ..registry import MEMORIES, Format, format_of, structured_format
from ..sides import are_swapped, guess_sides, orient
from ..tags import best_match, other_regions, short_tag
from .delimited import read_delimited
from .folders import files_in, language_by_path
from .units import EXCLUDED, FUZZY, MACHINE, TRANSLATED, UNTRANSLATED, Part, RawUnit

Pair = tuple[str, str]
OTHER_LANGUAGES = "in other languages"
OTHER_KINDS = "of other kinds"
UNREADABLE = "that cannot be read"
_BY_MACHINE = "by a machine and not reviewed"
_NO_SOURCE = "with no source"
_EMPTY = "empty"


class Unit(NamedTuple):
    """A segment and its translation, whose text is empty if there is none."""

    src: Segment
    tgt: Segment


@dataclass
class Tally:
    """What has been read so far, and what was skipped, by reason."""

    pairs: int = 0  # units with both sides
    files: int = 0
    skipped: Counter[str] = field(default_factory=Counter)  # units
    skipped_files: Counter[str] = field(default_factory=Counter)

    def __str__(self) -> str:
        read = f"read {counted(self.pairs, 'pair')} from {counted(self.files, 'file')}"
        skipped = [f"{count:,} {reason}" for reason, count in self.skipped.most_common()]
        skipped += [f"{counted(n, 'file')} {why}" for why, n in self.skipped_files.items() if n]
        return f"{read}; skipped {', '.join(skipped)}" if skipped else read


@dataclass(frozen=True)
class Corpus:
    """Parallel text, which can be read once: as `pairs`, or as `units`.

    `pairs` are plain strings. `units` keep their inline codes, and know where they came from.
    """

    src_lang: str
    tgt_lang: str
    pairs: Iterator[Pair]
    units: Iterator[Unit] = field(default_factory=lambda: iter(()))
    tally: Tally = field(default_factory=Tally)
    sample: tuple[str, ...] = ()  # the first sources, if the file does not name its languages


class _Run(NamedTuple):
    """A part of a file, and how to read it."""

    files: tuple[File, File]  # of its two sides
    languages: tuple[str, str]  # the source's and the target's
    units: Iterator[RawUnit]
    turned: bool  # its second side is the source
    sample: tuple[str, ...]


def holds_both_sides(file: File) -> bool:
    """Whether this is a memory or a folder, and so cannot be lines of one language."""
    return os.path.isdir(file) or structured_format(file, MEMORIES) is not None


def read_two_files(
    src: File, tgt: File, wanted: Wanted | None = None, encoding: str = "utf-8"
) -> Corpus:
    """A text and its translation, line for line."""
    lines = in_step((src, read_lines(src, encoding)), (tgt, read_lines(tgt, encoding)))
    units = (RawUnit(source, target, k) for k, (source, target) in enumerate(lines, 1))
    run = _oriented((src, tgt), Part((None, None), units), wanted or Wanted())
    return _corpus(iter([run]), Tally(files=2))


def read_source_text(file: File, wanted: Wanted | None = None, encoding: str = "utf-8") -> Corpus:
    """A text that has no translation: every target is empty, and so is the target's language."""
    units = (RawUnit(line, "", k) for k, line in enumerate(read_lines(file, encoding), 1))
    run = _oriented((file, file), Part((None, None), units), Wanted(wanted.src if wanted else None))
    return replace(_corpus(iter([run]), Tally(files=1)), tgt_lang="")


def read_corpus(
    files: File | Sequence[File],
    wanted: Wanted | None = None,
    encoding: str = "utf-8",
    form: str | None = None,
    *,
    keep_copies: bool = False,
    keep_machine_output: bool = False,
) -> Corpus:
    """Files that hold both sides, or folders of them. `form` overrides what a name says.

    A file that says which language is which can be read in either direction. In a folder, files
    in other languages or that cannot be read are skipped and counted. Among the `pairs`, a mere
    copy of a source and unreviewed machine output have empty targets, unless they are to be kept.
    """
    tally, wanted = Tally(), wanted or Wanted()
    named = next((each for each in MEMORIES if each.name == form), None)
    sources = _list_files(as_list(files), named, tally)
    kept = {UNTRANSLATED: keep_copies, MACHINE: keep_machine_output}

    def read(file: File, languages: Wanted) -> Iterator[Part]:
        for part in _read_parts(file, languages, encoding, named, sources[file]):
            yield (
                part._replace(units=_with_targets(part.units, kept)) if any(kept.values()) else part
            )

    if len(sources) > 1:
        sources, wanted = _survey(sources, wanted, read, tally)
    return _corpus(_runs(sources, wanted, read, tally), tally)


_Reader = Callable[[File, Wanted], Iterable[Part]]
_Sources = dict[File, bool]  # each file, and whether it was found in a folder


def _list_files(paths: list[File], form: Format | None, tally: Tally) -> _Sources:
    """A file that is given twice is read once."""
    if not paths:
        raise InputError("no corpus was given")
    sources: dict[str, tuple[File, bool]] = {}
    for path in paths:
        if not os.path.isdir(path):
            sources[os.path.realpath(path)] = path, False
            continue
        found, others = files_in(path, [form] if form and form.suffixes else MEMORIES)
        tally.skipped_files[OTHER_KINDS] += others
        for file in found:
            sources.setdefault(os.path.realpath(file), (file, True))
    return dict(sources.values())


def _read_parts(
    file: File, wanted: Wanted, encoding: str, form: Format | None, is_from_folder: bool
) -> Iterator[Part]:
    form = form or format_of(file, MEMORIES)
    parts = form.read(file, wanted, encoding) if form else read_delimited(file, wanted, encoding)
    for part in parts:
        src, tgt = part.languages
        by_path = language_by_path(file) if is_from_folder and not tgt else None
        yield part._replace(languages=(src, tgt or by_path))


def _with_targets(units: Iterator[RawUnit], kept: dict[str, bool]) -> Iterator[RawUnit]:
    """With the target of each unit whose state is to be kept."""
    for unit in units:
        yield unit._replace(tgt=unit.unused) if kept.get(unit.state) else unit


def _oriented(files: tuple[File, File], part: Part, wanted: Wanted) -> _Run:
    """Name a part's sides by the file's word, the user's or their text, and find its source."""
    head, units = peek(part.units, 0 if all(part.languages) else SAMPLED)
    guesses = guess_sides((unit.src, unit.tgt) for unit in head)
    if part.languages == (None, None) and not part.by_role and are_swapped(wanted, guesses):
        pair = f"{wanted.src or '…'}-{wanted.tgt or '…'}"
        raise InputError(f"the text is not {pair}: its two sides seem to be swapped")
    languages, turned = orient(wanted, part.languages, guesses, part.by_role)
    sample = tuple(unit.tgt if turned else unit.src for unit in head)
    return _Run(files, languages, units, turned, sample)


def _survey(
    sources: _Sources, wanted: Wanted, read: _Reader, tally: Tally
) -> tuple[_Sources, Wanted]:
    """Before any work: the one language pair of several files, and the files that are in it."""
    pairs: dict[File, tuple[str, str]] = {}
    for file in filter(os.path.isfile, sources):  # a pipe can be read only once
        # A file of a folder that cannot be read is named later, when its turn comes.
        passed_over = (InputError, OSError) if sources[file] else (LanguageError,)
        with suppress(*passed_over), naming(file):
            for part in read(file, wanted):
                run = _oriented((file, file), part, wanted)
                own_target = part.languages[0 if run.turned else 1]
                if own_target or run.sample:  # an empty file tells nothing
                    pairs[file] = run.languages[0], own_target or run.languages[1]
                break
    named = [pair for pair in pairs.values() if not set(pair) & set(UNNAMED)]
    if not named:
        return sources, wanted
    src, tgt = named[0][0], wanted.tgt or short_tag(named[0][1])
    if others := [tag for pair in named for tag in pair if not best_match(tag, (src, tgt))]:
        found = ", ".join(dict.fromkeys(map(short_tag, (src, tgt, *others))))
        raise InputError(f"the files are in {found}; {ASK_FOR_LANGUAGES}")
    unwanted = other_regions({file: pair[1] for file, pair in pairs.items() if sources[file]}, tgt)
    tally.skipped_files[OTHER_LANGUAGES] += len(unwanted)
    return {file: sources[file] for file in sources if file not in unwanted}, Wanted(src, tgt)


def _runs(sources: _Sources, wanted: Wanted, read: _Reader, tally: Tally) -> Iterator[_Run]:
    """The parts that are in the wanted languages. There is at least one."""
    refusal, unreadable = None, []
    for file, is_from_folder in sources.items():
        may_be_skipped = is_from_folder and len(sources) > 1
        try:
            with naming(file):
                runs = _runs_of_file(file, wanted, read, tally)
                # A file that may be skipped is read whole first, since its fault may be at its end.
                yield from list(map(_read_whole, runs)) if may_be_skipped else runs
            tally.files += 1
        except LanguageError as error:
            if not is_from_folder:
                raise
            refusal = refusal or error
            tally.skipped_files[OTHER_LANGUAGES] += 1
        except (InputError, OSError) as error:
            if not may_be_skipped:
                raise
            unreadable.append(InputError.of(error, file))
            report_skipped(unreadable[-1])
            tally.skipped_files[UNREADABLE] += 1
    if (refusal or unreadable) and not tally.files:
        raise refusal or InputError("none of the files can be read")


def _read_whole(run: _Run) -> _Run:
    return run._replace(units=iter(list(map(_within_limit, run.units))))


def _within_limit(unit: RawUnit) -> RawUnit:
    if len(unit.src) > MAX_LINE or len(unit.tgt) > MAX_LINE:
        raise InputError(f"segment {unit.name} is over {MAX_LINE:,} characters long")
    return unit


def _runs_of_file(file: File, wanted: Wanted, read: _Reader, tally: Tally) -> Iterator[_Run]:
    """An XLIFF file can hold several language pairs; the flags then choose one."""
    may_skip, is_read = bool(wanted.named), False
    refusal, skipped = None, 0
    for part in read(file, wanted):
        try:
            run = _oriented((file, file), part, wanted)
        except LanguageError as error:
            if is_read and not may_skip:
                raise InputError(f"it mixes language pairs; {ASK_FOR_LANGUAGES}") from None
            refusal, skipped = error, skipped + sum(1 for _ in part.units)
            continue
        wanted = Wanted.of(*run.languages)
        is_read = True
        yield run
    if refusal and not is_read:
        raise refusal
    if not is_read:
        yield _oriented((file, file), Part((None, None), iter(())), wanted)
    tally.skipped += Counter({OTHER_LANGUAGES: skipped})


def _corpus(runs: Iterator[_Run], tally: Tally) -> Corpus:
    (leading,), runs = peek(runs, 1)

    def pairs() -> Iterator[Pair]:
        for run in runs:
            sides = itemgetter(1, 0) if run.turned else itemgetter(0, 1)
            yield from map(sides, _tallied(run, tally, as_units=False))

    def units() -> Iterator[Unit]:
        for run in runs:
            files = [os.fspath(file) for file in run.files]
            for unit in _tallied(run, tally, as_units=True):
                first, second = unit.tagged or unit[:2]
                state = unit.state if second or unit.state != TRANSLATED else UNTRANSLATED
                segments = [
                    Segment.of(text, Origin(file, str(unit.name), state))
                    for text, file in zip((first, second), files)
                ]
                if unit.conditions and not run.turned:
                    segments[0] = replace(segments[0], **unit.conditions._asdict())
                yield Unit(*reversed(segments)) if run.turned else Unit(*segments)

    return Corpus(*leading.languages, pairs(), units(), tally, leading.sample)


def _tallied(run: _Run, tally: Tally, as_units: bool) -> Iterator[RawUnit]:
    """The run's units, without those that are not to be translated."""
    for unit in run.units:
        first, second, _, state = unit[:4]
        if len(first) > MAX_LINE or len(second) > MAX_LINE:
            with naming(run.files[0]):
                _within_limit(unit)
        if state == EXCLUDED:
            tally.skipped[state] += 1
            continue
        if (first and second) or (as_units and state == MACHINE):
            tally.pairs += 1
        elif state in (FUZZY, MACHINE):
            tally.skipped[FUZZY if state == FUZZY else _BY_MACHINE] += 1
        elif first or second:
            has_source = second if run.turned else first
            tally.skipped[UNTRANSLATED if has_source else _NO_SOURCE] += 1
        else:
            tally.skipped[_EMPTY] += 1
        yield unit
