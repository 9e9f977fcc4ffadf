"""The schedule of `train-mt`; and its loss and optimiser, against torch's own."""

from itertools import pairwise
from types import SimpleNamespace

import pytest

pytest.importorskip("fairseq")

import torch
from fairseq.data import Dictionary
from torch.nn import functional

from constraint_extractor.engines.fairseq.training import (
    Recipe,
    train_translation_model,
    training_flags,
)
from fairseq_plugin import Translator
from fairseq_plugin.training import loss, muon


@pytest.fixture(autouse=True)
def seeded():
    torch.manual_seed(0)


@pytest.mark.parametrize(
    ("recipe", "tokens", "updates", "dropout"),
    [
        (Recipe(), 18_000_000, "8000", "0"),
        (Recipe(), 800_000, "4800", "0.2"),
        (Recipe(), 1_000, "300", "0.2"),
        (Recipe(updates=2000), 800_000, "2000", "0"),
        (Recipe(fairseq_flags=["--max-tokens=2500", "--dropout", "0.3"]), 400_000, "4800", "0.3"),
    ],
)
def test_the_schedule_fits_the_corpus(recipe, tokens, updates, dropout):
    last = dict(pairwise(training_flags(recipe, tokens)))
    assert (last["--max-update"], last["--dropout"]) == (updates, dropout)


def test_a_transformer_trains_on_whole_words(tmp_path):
    pairs = [(f"{a} {b}", f"{b.upper()} {a.upper()}") for a in "abcd" for b in "abcd"] * 40
    train_translation_model(
        pairs, tmp_path, Recipe("en", "de", architecture="tiny", vocabulary=0, updates=100)
    )
    assert Translator(tmp_path).translate("a c") == "C A"


def test_the_projected_loss_and_its_gradients():
    x, weight = (torch.randn(n, 16, requires_grad=True) for n in (1300, 50))
    bias, target = torch.randn(50), torch.randint(50, (1300,))
    ours = loss.ProjectedLoss.apply(x, weight, bias, target)
    plain = functional.cross_entropy(functional.linear(x, weight, bias), target, reduction="sum")
    torch.testing.assert_close(ours, plain)
    gradients = (torch.autograd.grad(3 * value, (x, weight)) for value in (ours, plain))
    torch.testing.assert_close(*gradients, rtol=1e-4, atol=1e-3)


@pytest.mark.parametrize("size", [300, 6000])
def test_the_sampled_pieces_stand_for_all(size):
    dictionary = Dictionary()
    for k in range(size):
        dictionary.add_symbol(str(k))
    criterion = loss.SampledCrossEntropy(SimpleNamespace(target_dictionary=dictionary), False)
    odds, totals = torch.rand(len(dictionary)), []
    for _ in range(100):
        target = torch.randint(200, (80,))
        pieces, bias, columns = criterion.candidates(target)
        assert torch.equal(pieces[columns], target) and not bias[columns].any()
        assert len(pieces.unique()) == len(pieces) < 1500
        totals.append(odds[pieces] @ bias.exp())
    assert abs(torch.stack(totals).mean() / odds.sum() - 1) < 0.01


@pytest.mark.parametrize("bfloat16", [False, True])
def test_the_optimiser_steps_as_torch_s_muon_and_adamw(monkeypatch, bfloat16):
    monkeypatch.setattr(muon, "has_bfloat16", lambda: bfloat16)
    shapes = [(32, 32), (32, 32), (96, 32), (32, 96), (500, 32), (32,)]
    start = [torch.randn(shape) / 10 for shape in shapes]
    ours, theirs = ([torch.nn.Parameter(p.clone()) for p in start] for _ in range(2))
    cfg = SimpleNamespace(lr=[0.01], weight_decay=0.1, adam_betas="(0.9,0.98)", adam_eps=1e-8)
    optimisers = [
        muon.Muon(cfg, ours),
        torch.optim.Muon(theirs[:4], 0.01, 0.1, adjust_lr_fn="match_rms_adamw"),
        torch.optim.AdamW(theirs[4:5], 0.02, (0.9, 0.98), weight_decay=0.1),
        torch.optim.AdamW(theirs[5:], 0.02, (0.9, 0.98), weight_decay=0),
    ]
    for _ in range(4):
        for p, q in zip(ours, theirs):
            p.grad = torch.randn_like(p)
            q.grad = p.grad.clone()
        for optimiser in optimisers:
            optimiser.step()
    for p, q, first in zip(ours, theirs, start):
        assert (p - q).norm() < 0.03 * (q - first).norm()
