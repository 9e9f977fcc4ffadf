"""Pre-translating a job: the same XLIFF or PO files, with their empty targets filled."""

import os
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

from ..engines.engine import Output
from ..errors import InputError, naming
from ..formats.files import File, as_list, suffix
from ..formats.folders import FORMATS, TEMPLATE, files_in, language_by_path
from ..formats.jobs import Job
from ..formats.languages import ASK_FOR_LANGUAGES, Wanted
from ..formats.parallel import counted
from ..formats.po import USUAL_SOURCE
from ..formats.po_job import PoJob
from ..formats.tags import other_regions, same, short_tag
from ..formats.units import Declared
from ..formats.writing import check_not_input, write_bytes, write_folder
from ..formats.xliff_job import XliffJob
from ..languages.language import Language
from ..markup.segments import Origin, Segment
from .filling import Filling
from .results import Outcome, Translation

Translate = Callable[[list[Segment]], Sequence[Translation | str | None]]  # None if it failed
_JOB_FORMATS = ("xliff", "po")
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

    @property
    def failed(self) -> int:
        """How many segments could not be translated."""
        return len(self.failures)

    def __str__(self) -> str:
        text = f"filled {counted(self.filled, 'segment')} in {counted(self.files, 'file')}"
        text += f"; left {self.kept:,} as they were"
        if self.skipped_files:
            text += f"; skipped {counted(self.skipped_files, 'file')} in other languages"
        if self.doubtful:
            text += f"; {len(self.doubtful):,} must be checked: {_listed(self.doubtful)}"
        if self.failures:
            text += f"; {self.failed:,} failed and stay empty: {_listed(self.failures)}"
        return text


def _listed(origins: list[Origin]) -> str:
    places = [f"{file} ({unit})" for file, unit, _ in origins[:_LISTED_FAILURES]]
    return ", ".join(places) + (", …" if len(origins) > len(places) else "")


def is_job(paths: File | Sequence[File], output: File | None = None) -> bool:
    """Whether these are XLIFF or PO files, or folders, that are to be written back as such.

    One file is, unless it goes to standard output or to a name such as `out.txt`.
    """
    paths = as_list(paths)
    if not output or not all(os.path.isdir(p) or _format(p) in _JOB_FORMATS for p in paths):
        return False
    is_one_file = len(paths) == 1 and not os.path.isdir(paths[0])
    return not is_one_file or os.path.isdir(output) or _format(output) in _JOB_FORMATS


def _format(file: File) -> str | None:
    return FORMATS.get(suffix(file))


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
        self._is_one_file = len(paths) == 1 and not any(map(os.path.isdir, (paths[0], output)))
        if self._is_one_file and _format(output) not in (_format(paths[0]), None):
            raise InputError(f"it must be of the same format as {paths[0]}", output)
        self._names = _output_names(paths)
        check_not_input(output, self._names)
        jobs = {file: _open(file, encoding, file not in paths) for file in self._names}
        self.languages = _languages(jobs, wanted or Wanted())
        targets = {file: job.languages[0][1] or "" for file, job in jobs.items() if job.languages}
        elsewhere = other_regions(targets, self.languages[1])
        self._jobs = {
            file: job
            for file, job in jobs.items()
            if file not in elsewhere
            and (not job.languages or any(_fits(p, self.languages) for p in set(job.languages)))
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
                stream.writelines(job.to_bytes() for job in self._jobs.values())
            return result
        with write_folder(self._output) as folder:
            self._check_outputs()
            result = self._fill(translate)
            for file, job in self._jobs.items():
                path = folder / self._names[file]
                path.parent.mkdir(parents=True, exist_ok=True)
                with write_bytes(path) as stream:
                    stream.write(job.to_bytes())
        return result

    def _fill(self, translate: Translate) -> Pretranslated:
        source_language = Language.of(self.languages[0])
        fillings = [
            Filling(blank, Origin(os.fspath(file), blank.name), source_language)
            for file, job in self._jobs.items()
            for blank in job.blanks(self.languages[1])
            if _fits(blank.languages, self.languages)
        ]
        origins: dict[Segment, Origin] = {}  # each different segment, and where it first stands
        for filling in fillings:
            for segment in filling.segments:
                origins.setdefault(segment, filling.origin)
        asked = [replace(segment, origin=origin) for segment, origin in origins.items()]
        answers = map(_as_translation, translate(asked) if asked else [])
        found = dict(zip(origins, answers, strict=True))

        total = sum(len(job.languages) for job in self._jobs.values())
        result = Pretranslated(kept=total - len(fillings), files=len(self._jobs))
        result.skipped_files = len(self._names) - len(self._jobs)
        for filling in fillings:
            written, origin = filling.fill(found, self.languages), filling.origin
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
    if isinstance(answer, Translation):
        return answer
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


def _output_names(paths: list[File]) -> dict[File, Path]:
    """Each file's name inside an output folder. A template becomes a catalogue."""
    names: dict[File, Path] = {}
    for path in paths:
        if not os.path.isdir(path):
            names[path] = Path(Path(path).name)
            continue
        prefix = Path(path).resolve().name if len(paths) > 1 else ""
        for file in files_in(path, _JOB_FORMATS)[0]:
            names[file] = Path(prefix, file.relative_to(path))
    names = {f: n.with_suffix(".po") if n.suffix == TEMPLATE else n for f, n in names.items()}
    for name, count in Counter(names.values()).items():
        if count > 1:
            raise InputError(f"{count} files would be written as {name}; give their common folder")
    return names


def _open(file: File, encoding: str, is_from_folder: bool) -> Job:
    with naming(file):
        if _format(file) not in _JOB_FORMATS:
            raise InputError("only XLIFF and PO files can be pre-translated")
        if _format(file) == "xliff":
            return XliffJob(file)
        return PoJob(file, encoding, language_by_path(file) if is_from_folder else None)


def _fits(declared: Declared, languages: Declared) -> bool:
    return all(not own or not tag or same(own, tag) for own, tag in zip(declared, languages))


def _languages(jobs: dict[File, Job], wanted: Wanted) -> tuple[str, str]:
    """The one pair to translate. A job is never read from its target to its source."""
    place = next(iter(jobs)) if len(jobs) == 1 else None
    declared = list(dict.fromkeys(pair for job in jobs.values() for pair in job.languages))
    fitting = [pair for pair in declared if _fits(pair, (wanted.src, wanted.tgt))]
    found = ", ".join(f"{src or '…'} to {tgt or '…'}" for src, tgt in declared)
    if declared and not fitting:
        raise InputError(
            f"the job is {found}, not {wanted.src or '…'} to {wanted.tgt or '…'}", place
        )
    src = wanted.src or next((short_tag(tag) for tag, _ in fitting if tag), USUAL_SOURCE)
    tgt = wanted.tgt or next((short_tag(tag) for _, tag in fitting if tag), None)
    if not tgt:
        raise InputError("the job does not name its target language; give --tgt-lang", place)
    if not all(_fits(pair, (src, tgt)) for pair in fitting):
        raise InputError(f"the job is {found}; {ASK_FOR_LANGUAGES}", place)
    return src, tgt
