"""The files of a job: reading them, finding their languages, and writing them again."""

import os
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path

from ..errors import InputError, naming, report_skipped
from ..formats.files import File, as_list
from ..formats.languages import ASK_FOR_LANGUAGES, Declared, Wanted, fits
from ..formats.memories.folders import language_by_path
from ..formats.memories.jobs import Delivery, Job
from ..formats.memories.po import USUAL_SOURCE
from ..formats.registry import Format, format_of
from ..formats.tags import other_regions, short_tag
from ..formats.writing import check_not_input, write_bytes, write_folder
from .job_outputs import check_output, is_one_file, output_names, remember_written


class JobFiles[Opened: (Job, Delivery)]:
    """A job's files, read and checked before any model is loaded.

    `languages` are the `wanted` ones, or else those that the files name.
    """

    def __init__(
        self,
        paths: File | Sequence[File],
        output: File,
        formats: Sequence[Format],
        open_file: Callable[[Format, File, str], Opened],
        wanted: Wanted | None = None,
        encoding: str = "utf-8",
    ) -> None:
        paths, self._output = as_list(paths), Path(output)
        self._is_one_file = is_one_file(paths, output)
        self._names = output_names(paths, formats)
        check_not_input(output, self._names)
        for path in paths:
            if not os.path.isdir(path) and not format_of(path, formats):
                names = ", ".join(each.name.upper() for each in formats)
                raise InputError(f"only these can be written back: {names}", path)
        check_output(paths, output, encoding)
        jobs = dict(_opened(list(self._names), paths, encoding, formats, open_file))
        self.unreadable = len(self._names) - len(jobs)
        pairs = {file: _pairs_of(job, file, file not in paths) for file, job in jobs.items()}
        self.languages = _languages(pairs, wanted or Wanted())
        targets = {file: own[0][1] or "" for file, own in pairs.items() if own}
        elsewhere = other_regions(targets, self.languages[1])
        self.jobs: dict[File, Opened] = {
            file: jobs[file]
            for file, own in pairs.items()
            if file not in elsewhere
            if not own or any(fits(pair, self.languages) for pair in own)
        }
        self.skipped = len(jobs) - len(self.jobs)  # in other languages
        self._check_outputs()

    def _check_outputs(self) -> None:
        for file in () if self._is_one_file else self.jobs:
            if os.path.lexists(path := self._output / self._names[file]):
                raise InputError("it exists already; remove it, or name another folder", path)

    def write[Result](self, change: Callable[[], Result]) -> Result:
        """Write the files, once `change` has changed them."""
        if self._is_one_file:
            with write_bytes(self._output) as stream:
                result = change()
                for job in self.jobs.values():
                    job.write(stream)
            remember_written(self._output)
            return result
        with write_folder(self._output) as folder:
            self._check_outputs()
            result = change()
            for file, job in self.jobs.items():
                path = folder / self._names[file]
                path.parent.mkdir(parents=True, exist_ok=True)
                with write_bytes(path) as stream:
                    job.write(stream)
                remember_written(path)
        return result


def _opened[Opened](
    files: list[File],
    named: list[File],
    encoding: str,
    formats: Sequence[Format],
    open_file: Callable[[Format, File, str], Opened],
) -> Iterator[tuple[File, Opened]]:
    """A file that was not `named`, but found in a folder, is skipped if it cannot be read."""
    skipped = 0
    for file in files:
        try:
            with naming(file):
                form = format_of(file, formats)
                assert form
                yield file, open_file(form, file, encoding)
        except (InputError, OSError) as error:
            skipped += 1
            if file in named or skipped == len(files):
                raise
            report_skipped(InputError.of(error, file))


def _pairs_of(job: Job | Delivery, file: File, is_from_folder: bool) -> list[Declared]:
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
