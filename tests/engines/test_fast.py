"""The fast transformer's kernels and the scores that the search gets, against torch."""

import numpy as np
import pytest

pytest.importorskip("torch")

import torch

from constraint_extractor.engines import scorer
from constraint_extractor.engines.fast import linear
from constraint_extractor.engines.fast.attention import NO_BIAS, Heads, Visible, attend
from constraint_extractor.engines.fast.layers import Norm
from constraint_extractor.search.backend import Query


def normal(*shape):
    return np.random.default_rng(sum(shape)).normal(size=shape).astype(np.float32)


@pytest.mark.parametrize(("key_heads", "reach"), [(4, 0), (2, 0), (4, 3)])
def test_attention(key_heads, reach):
    heads = Heads(4, 16, key_heads)
    queries, store = 3 * normal(4, 64), normal(20, heads.stored)
    slots = np.random.default_rng(0).integers(20, size=(2, 19))
    visible = Visible(slots, np.array([1, 0, 1]), np.array([19, 3, 7]), np.array([9, 0, 6]))
    bias = normal(2 * reach + 1, 4) if reach else NO_BIAS
    out = attend(queries, store, visible, heads, bias)
    for q, (owner, count, position) in enumerate(zip(*visible[1:])):
        seen = torch.tensor(store[slots[owner, :count]]).view(count, 2, key_heads, 16)
        keys, values = seen.permute(1, 2, 0, 3).repeat_interleave(4 // key_heads, 1)
        distances = np.clip(np.arange(count) - position, -reach, reach)
        added = torch.tensor(bias[reach + distances].T)[:, None] if reach else None
        query = torch.tensor(queries[q]).view(4, 1, 16)
        expected = torch.nn.functional.scaled_dot_product_attention(
            query, keys, values, added, scale=1
        )
        np.testing.assert_allclose(out[q], expected.ravel(), atol=1e-5)


@pytest.mark.parametrize("centred", [True, False])
def test_normalisation(centred):
    x, weight = normal(5, 40) + 2, normal(40)
    reference = torch.nn.functional.layer_norm if centred else torch.nn.functional.rms_norm
    expected = reference(torch.tensor(x), [40], torch.tensor(weight), eps=1e-5) + 1
    out = Norm(weight, np.ones(40, np.float32), 1e-5, centred)(x)
    np.testing.assert_allclose(out, expected, atol=1e-5)


@pytest.mark.parametrize(("int8", "error"), [(False, 1e-5), (True, 0.03)])
@pytest.mark.parametrize("relu", [False, True])
def test_linear_layers(int8, error, relu):
    weight, bias = torch.tensor(normal(30, 70)), torch.tensor(normal(30))
    x = normal(4, 70) * np.float32([[1], [1000], [0], [0.001]])
    expected = linear.Linear(weight, bias, relu)(x)
    layer = linear.best_linear(int8)(weight, bias, relu)
    assert (abs(layer(x) - expected).max(1) <= error * abs(expected).max(1)).all()
    np.testing.assert_allclose(layer(x[:1].copy()), layer(x)[:1], atol=1e-5)


@pytest.mark.parametrize("inputs", [7, 48, 192])
def test_evening_the_inputs_changes_no_result(inputs):
    weight, bias, x = torch.tensor(normal(30, inputs)), torch.tensor(normal(30)), normal(4, inputs)
    evened = linear.EvenedLinear(weight, bias, linear.Linear)
    np.testing.assert_allclose(evened(x), linear.Linear(weight, bias)(x), atol=1e-4)


@pytest.mark.parametrize(
    ("gone", "int8", "kind"),
    [(["onednn"], True, linear.PackedLinear), (["onednn", "mkldnn"], False, linear.Linear)],
)
def test_a_private_call_that_is_gone_is_done_without(monkeypatch, gone, int8, kind):
    for library in gone:
        monkeypatch.setattr(torch.ops, library, object())
    assert linear.best_linear.__wrapped__(int8) is kind


@pytest.mark.parametrize("size", [50, 2048, 2051])
def test_the_best_tokens_and_their_scores(size):
    logits = torch.tensor(normal(7, size)) * 9 - 50
    logits[0, -1], logits[1, :40] = 99, -torch.inf
    expected, wanted = logits.log_softmax(1), np.full((7, 1), 44)
    query = Query(np.arange(7), np.arange(7), wanted, wanted, None, 8)
    tokens, best, scores = scorer.Scores(scorer.SpecialTokens(2, 3)).answer(logits, query)
    assert tokens.tolist() == expected.topk(8).indices.tolist()
    np.testing.assert_allclose(best, expected.topk(8).values, atol=1e-4)
    np.testing.assert_allclose(scores[:, 0], expected[:, 44], atol=1e-4)


def test_special_tokens():
    special = scorer.SpecialTokens(eos=0, unk=1, never=[2], stops=[3], closing=[4], unk_penalty=9)
    logits = torch.tensor([[0.01, 0.2, 0.3, 0.25, 0.14, 0.1]] * 2).log()
    query = Query(np.arange(2), np.arange(2), np.array([[5], [4]]), np.array([[2], [5]]), None, 3)
    tokens, best, wanted = scorer.Scores(special).answer(logits, query)
    assert tokens.tolist() == [[0, 4, 5]] * 2
    np.testing.assert_allclose(np.exp(best), [[0.25, 0.14, 0.1], [1, 0, 0]], atol=1e-5)
    assert np.isfinite(wanted).all()
