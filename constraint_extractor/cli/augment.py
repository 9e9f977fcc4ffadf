"""Write source text for training a term-aware model: `source ‖ term ‖ term`, line for line."""

from argparse import ArgumentParser, Namespace
from collections.abc import Iterator
from typing import TYPE_CHECKING

from ..formats.annotations.augmented import BARE_SHARE, SEPARATOR
from . import options

if TYPE_CHECKING:
    from ..formats.memories.parallel import Corpus


def add_arguments(parser: ArgumentParser) -> None:
    """The command's options."""
    options.add_output(parser)
    add_sampling(parser)


def add_sampling(parser: ArgumentParser) -> None:
    """The options that `train-mt` shares."""
    parser.add_argument(
        "--model", type=options.Input, help="append its terms too, not only random phrases"
    )
    parser.add_argument("--separator", default=SEPARATOR, help="default: %(default)s")
    parser.add_argument(
        "--bare-share",
        type=options.SHARE,
        default=BARE_SHARE,
        metavar="P",
        help="of lines that get nothing (default: %(default)s)",
    )
    parser.add_argument("--random-seed", type=int, default=0, metavar="N")
    options.add_corpus(parser)
    options.add_languages(parser)
    options.add_machine(parser)


def augmented(arguments: Namespace) -> Corpus:
    """The corpus with phrases of each target appended to its source."""
    from dataclasses import replace
    from itertools import tee

    from ..errors import InputError
    from ..formats.languages import Wanted
    from ..terms.augmentation import augment
    from ..terms.model import TermModel
    from . import inputs

    if not arguments.separator.strip():
        raise InputError("--separator must not be blank")
    model = arguments.model and TermModel.load(arguments.model)
    corpus = inputs.open_corpus(
        arguments, Wanted(model.settings.src_lang, model.settings.tgt_lang) if model else None
    )
    analyser = "" if model else inputs.analyser(arguments, "tgt", corpus.tgt_lang)

    def pairs() -> Iterator[tuple[str, str]]:
        given, kept = tee(corpus.pairs)
        with options.machine(arguments) as (workers, cache):
            sampling = {
                "separator": arguments.separator,
                "bare_share": arguments.bare_share,
                "seed": arguments.random_seed,
            }
            sources = augment(given, model, analyser, workers=workers, cache=cache, **sampling)
            yield from zip(sources, (tgt for _, tgt in kept))

    return replace(corpus, pairs=pairs())


def run(arguments: Namespace) -> None:
    """Write the sources."""
    from ..formats.writing import write_lines

    write_lines(arguments.output, (src for src, _ in augmented(arguments).pairs))
