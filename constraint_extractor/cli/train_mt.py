"""Train a plain or a term-aware fairseq model from raw parallel text.

Flags that are not listed go to fairseq-train.
"""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from . import augment, options
from .outputs import OutputFolder


def add_arguments(parser: ArgumentParser) -> None:
    """The command's options."""
    parser.add_argument("-o", "--output", type=OutputFolder, required=True, metavar="MT_DIR")
    parser.add_argument(
        "--term-aware",
        action="store_true",
        help="train on sources with terms appended, as `augment` writes them",
    )
    parser.add_argument("--size", choices=("tiny", "small", "base", "lstm"), default="small")
    parser.add_argument(
        "--updates",
        type=options.POSITIVE,
        metavar="N",
        help="default: 30 passes over the corpus, within 300 to 8,000",
    )
    parser.add_argument(
        "--vocabulary",
        type=options.number(int, 0),
        default=16_000,
        metavar="N",
        help="pieces, shared; 0 for whole words (default: %(default)s)",
    )
    parser.add_argument(
        "--right-to-left",
        action="store_true",
        help="reverse the target's tokens, for `missing-words --attention`",
    )
    augment.add_sampling(parser)
    parser.set_defaults(fairseq_flags=[])


def run(arguments: Namespace) -> None:
    """Train the model."""
    from ..engines.fairseq.launch import require_fairseq
    from ..engines.fairseq.training import Recipe, language_codes, train_translation_model
    from . import inputs

    require_fairseq()
    aware = arguments.term_aware or arguments.model
    corpus = augment.augmented(arguments) if aware else inputs.open_corpus(arguments)
    pairs = corpus.pairs
    if arguments.right_to_left:
        pairs = ((src, " ".join(tgt.split(" ")[::-1])) for src, tgt in pairs)
    languages = language_codes(corpus.src_lang, corpus.tgt_lang)
    separator = arguments.separator if aware else None
    recipe = Recipe(
        *languages,
        arguments.size,
        arguments.vocabulary,
        arguments.updates,
        separator,
        arguments.fairseq_flags,
    )
    train_translation_model(pairs, Path(arguments.output), recipe)
