"""Pre-translating a job: the same XLIFF or PO files, with their empty targets filled."""

import os
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

from ..engines.engine import Output
from ..errors import InputError, naming, report_skipped
from ..formats.files import File, as_list
from ..formats.languages import ASK_FOR_LANGUAGES, Declared, Wanted, fits
from ..formats.memories.folders import language_by_path
from ..formats.memories.jobs import Job
from ..formats.memories.po import USUAL_SOURCE
from ..formats.registry import JOBS, format_of
from ..formats.tags import other_regions, short_tag
from ..formats.writing import check_not_input, write_bytes, write_folder
from ..languages.language import Language
from ..markup.segments import Origin, Segment
from ..phrasing import counted
from .filling import Filling
from .job_outputs import check_output, is_one_file, output_names, remember_written
from .results import Outcome, Translation

Translate = Callable[[list[Segment]], Iterable[Translation | str | None]]  # None if it failed
_LISTED_FAILURES = 5


@dataclass
class Pretranslated:
    """What became of a job's segments."""

    filled: int = 0
    kept: int = 0  # translated already, locked, or in other languages
    failures: list[Origin] = field(default_factory=list)  # these stay empty
    doubtful: list[Origin] = field(default_factory=list)  # these are filled, and have a note
    messages: list[str] = field(default_factory=list)  # one for each of both kinds
    files: int = 0
    skipped_files: int = 0  # in other languages
    unreadable_files: int = 0

    @property
    def failed(self) -> int:
        """How many segments could not be translated."""
        return len(self.failures)

    def __str__(self) -> str:
        text = f"filled {counted(self.filled, 'segment')} in {counted(self.files, 'file')}"
        text += f"; left {self.kept:,} as they were"
        if self.skipped_files:
            text += f"; skipped {counted(self.skipped_files, 'file')} in other languages"
        if self.unreadable_files:
            text += f"; skipped {counted(self.unreadable_files, 'file')} that cannot be read"
        if self.doubtful:
            text += f"; {len(self.doubtful):,} must be checked: {_listed(self.doubtful)}"
        if self.failures:
            text += f"; {self.failed:,} failed and stay empty: {_listed(self.failures)}"
        return text


def _listed(origins: list[Origin]) -> str:
    places = [f"{file} ({unit})" for file, unit, _ in origins[:_LISTED_FAILURES]]
    return ", ".join(places) + (", …" if len(origins) > len(places) else "")


class Pretranslation:
    """A job's files, read and checked before any model is loaded.

    `languages` are the `wanted` ones, or else those that the files name.
    """

    def __init__(
        self,
        paths: File | Sequence[File],
        output: File,
        wanted: Wanted | None = None,
        encoding: str = "utf-8",
    ) -> None:
        paths, self._output = as_list(paths), Path(output)
        self._is_one_file = is_one_file(paths, output)
        self._names = output_names(paths)
        check_not_input(output, self._names)
        check_output(paths, output, encoding)
        jobs = dict(_opened(list(self._names), paths, encoding))
        self._unreadable = len(self._names) - len(jobs)
        pairs = {file: _pairs_of(job, file, file not in paths) for file, job in jobs.items()}
        self.languages = _languages(pairs, wanted or Wanted())
        targets = {file: own[0][1] or "" for file, own in pairs.items() if own}
        elsewhere = other_regions(targets, self.languages[1])
        self._jobs = {
            file: jobs[file]
            for file, own in pairs.items()
            if file not in elsewhere
            if not own or any(fits(pair, self.languages) for pair in own)
        }
        self._check_outputs()

    def _check_outputs(self) -> None:
        for file in () if self._is_one_file else self._jobs:
            if os.path.lexists(path := self._output / self._names[file]):
                raise InputError("it exists already; remove it, or name another folder", path)

    def run(self, translate: Translate) -> Pretranslated:
        """Translate what is empty, with one call of `translate`, and write the files."""
        if self._is_one_file:
            with write_bytes(self._output) as stream:
                result = self._fill(translate)
                for job in self._jobs.values():
                    job.write(stream)
            remember_written(self._output)
            return result
        with write_folder(self._output) as folder:
            self._check_outputs()
            result = self._fill(translate)
            for file, job in self._jobs.items():
                path = folder / self._names[file]
                path.parent.mkdir(parents=True, exist_ok=True)
                with write_bytes(path) as stream:
                    job.write(stream)
                remember_written(path)
        return result

    def _fillings(self) -> Iterator[Filling]:
        """The files are read once for what to translate, and again to fill them."""
        source_language = Language.of(self.languages[0])
        for file, job in self._jobs.items():
            name = os.fspath(file)
            for blank in job.blanks(self.languages[1]):
                if fits(blank.languages, self.languages):
                    yield Filling(blank, Origin(name, blank.name), source_language)

    def _translated(self, translate: Translate) -> dict[Segment, Translation]:
        """Each different segment. It is asked for with the place where it first stands."""
        origins: dict[Segment, Origin] = {}
        for filling in self._fillings():
            for segment in filling.segments:
                origins.setdefault(segment, filling.origin)
        asked = [replace(segment, origin=origin) for segment, origin in origins.items()]
        answers = map(_as_translation, translate(asked) if asked else [])
        return dict(zip(origins, answers, strict=True))

    def _fill(self, translate: Translate) -> Pretranslated:
        found = self._translated(translate)
        total = sum(job.languages.total() for job in self._jobs.values())
        result = Pretranslated(kept=total, files=len(self._jobs), unreadable_files=self._unreadable)
        result.skipped_files = len(self._names) - len(self._jobs) - self._unreadable
        for filling in self._fillings():
            written, origin = filling.fill(found, self.languages), filling.origin
            result.kept -= 1
            if written.outcome is Outcome.FAILED:
                result.failures.append(origin)
            else:
                result.filled += 1
            if written.outcome is Outcome.DOUBTFUL:
                result.doubtful.append(origin)
            if written.problem:
                result.messages.append(f"{origin.file} ({origin.unit}): {written.problem}")
        return result


def _as_translation(answer: Translation | str | None) -> Translation:
    """Only its best text is kept, since a job may have a million segments."""
    if isinstance(answer, Translation):
        return replace(answer, outputs=(Output(answer.texts[0]),))
    return Translation([Output(answer)]) if answer else Translation.failed("it was not translated")


def pretranslate(
    translate: Translate,
    paths: File | Sequence[File],
    output: File,
    wanted: Wanted | None = None,
    encoding: str = "utf-8",
) -> Pretranslated:
    """Write XLIFF or PO files again, with their empty targets filled and marked as machine output.

    `translate` gets segments whose inline codes are tags, and must keep each once, well nested.
    It may be `Translator.translations`, whose doubts become notes in the file.
    For a folder or several files, `output` is a folder.
    """
    return Pretranslation(paths, output, wanted, encoding).run(translate)


def _opened(files: list[File], named: list[File], encoding: str) -> Iterator[tuple[File, Job]]:
    """A file that was not `named`, but found in a folder, is skipped if it cannot be read."""
    skipped = 0
    for file in files:
        try:
            with naming(file):
                form = format_of(file, JOBS)
                if form is None:
                    raise InputError("only XLIFF and PO files can be pre-translated")
                yield file, form.write(file, encoding)
        except (InputError, OSError) as error:
            skipped += 1
            if file in named or skipped == len(files):
                raise
            report_skipped(InputError.of(error, file))


def _pairs_of(job: Job, file: File, is_from_folder: bool) -> list[Declared]:
    by_path = language_by_path(file) if is_from_folder else None
    return [(src, tgt or by_path) for src, tgt in job.languages]


def _languages(pairs: dict[File, list[Declared]], wanted: Wanted) -> tuple[str, str]:
    """The one pair to translate. A job is never read from its target to its source."""
    place = next(iter(pairs)) if len(pairs) == 1 else None
    declared = list(dict.fromkeys(pair for own in pairs.values() for pair in own))
    fitting = [pair for pair in declared if fits(pair, (wanted.src, wanted.tgt))]
    found = ", ".join(f"{src or '…'} to {tgt or '…'}" for src, tgt in declared)
    if declared and not fitting:
        raise InputError(
            f"the job is {found}, not {wanted.src or '…'} to {wanted.tgt or '…'}", place
        )
    src = wanted.src or next((short_tag(tag) for tag, _ in fitting if tag), USUAL_SOURCE)
    tgt = wanted.tgt or next((short_tag(tag) for _, tag in fitting if tag), None)
    if not tgt:
        raise InputError("the job does not name its target language; give --tgt-lang", place)
    if not all(fits(pair, (src, tgt)) for pair in fitting):
        raise InputError(f"the job is {found}; {ASK_FOR_LANGUAGES}", place)
    return src, tgt
