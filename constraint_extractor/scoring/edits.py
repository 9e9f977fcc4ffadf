"""TER's edit script, from sacrebleu's own search for shifts."""

from dataclasses import dataclass

from sacrebleu.metrics import lib_ter

Edit = tuple[str | None, str | None]  # the output's word and the reference's; None for no word


@dataclass(frozen=True)
class Script:
    shifts: int
    edits: list[Edit]

    def __len__(self) -> int:
        return self.shifts + len(self.edits)


def edit_script(output: list[str], reference: list[str]) -> Script:
    """What turns `output` into `reference`. Its length is TER's number of edits."""
    if not reference:
        return Script(0, [(word, None) for word in output])
    distance, shifts, tried = lib_ter.BeamEditDistance(reference), 0, 0
    while True:
        gain, shifted, tried = lib_ter._shift(output, reference, distance, tried)
        if gain <= 0 or tried >= lib_ter._MAX_SHIFT_CANDIDATES:
            break
        output, shifts = shifted, shifts + 1
    ours, theirs = iter(output), iter(reference)
    steps = (
        (
            None if step == lib_ter._OP_INS else next(ours),
            None if step == lib_ter._OP_DEL else next(theirs),
        )
        for step in distance(output)[1]
    )
    return Script(shifts, [(a, b) for a, b in steps if a != b])
