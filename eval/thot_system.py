"""A phrase-based system by Thot: TRAIN_SRC TRAIN_TGT TEST_SRC OUTPUT.

It needs only `sil-machine[thot]`, so it can run in an environment of its own.
"""

import sys
import tempfile
from pathlib import Path

from machine.corpora import TextFileTextCorpus
from machine.translation.thot import ThotSmtModel, ThotSmtModelTrainer, ThotSmtParameters

TUNING_SENTENCES, TUNING_STEPS = 150, 40  # Thot's own 1,000 and 100 take hours


def main(train_src: str, train_tgt: str, test_src: str, output: str) -> None:
    """Train, tune briefly, and translate."""
    corpus = TextFileTextCorpus(train_src).align_rows(TextFileTextCorpus(train_tgt))
    with tempfile.TemporaryDirectory() as folder:
        parameters = ThotSmtParameters(f"{folder}/tm/src_trg", f"{folder}/lm/trg.lm")
        parameters.model_non_monotonicity = 2
        with ThotSmtModelTrainer("hmm", corpus, parameters) as trainer:
            tuner, tune = trainer._model_weight_tuner, trainer._model_weight_tuner.tune
            tuner.max_function_evaluations = TUNING_STEPS
            tuner.tune = lambda given, src, tgt, *rest: tune(
                given, src[:TUNING_SENTENCES], tgt[:TUNING_SENTENCES], *rest
            )
            trainer.train()
            trainer.save()
        with ThotSmtModel("hmm", trainer.parameters) as model:
            results = model.translate_batch(Path(test_src).read_text().splitlines())
    Path(output).write_text("".join(" ".join(result.target_tokens) + "\n" for result in results))


if __name__ == "__main__":
    main(*sys.argv[1:])
