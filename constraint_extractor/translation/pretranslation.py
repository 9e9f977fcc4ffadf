"""Pre-translating a job: the same XLIFF or PO files, with their empty targets filled."""

import os
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace

from ..engines.engine import Output
from ..formats.files import File
from ..formats.languages import Wanted, fits
from ..formats.memories.jobs import Job
from ..formats.registry import JOBS, Format
from ..languages.language import Language
from ..markup.segments import Origin, Segment
from ..phrasing import counted
from .filling import Filling
from .job_files import JobFiles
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
    """A job's files, read and checked before any model is loaded."""

    def __init__(
        self,
        paths: File | Sequence[File],
        output: File,
        wanted: Wanted | None = None,
        encoding: str = "utf-8",
    ) -> None:
        self._files: JobFiles[Job] = JobFiles(paths, output, JOBS, Format.write, wanted, encoding)
        self._jobs, self.languages = self._files.jobs, self._files.languages

    def run(self, translate: Translate) -> Pretranslated:
        """Translate what is empty, with one call of `translate`, and write the files."""
        return self._files.write(lambda: self._fill(translate))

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
        result = Pretranslated(kept=total, files=len(self._jobs))
        result.skipped_files, result.unreadable_files = self._files.skipped, self._files.unreadable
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
