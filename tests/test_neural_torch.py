"""PyTorch must find our gradients, and its AdamW must take our steps."""

import os

import numpy as np
import pytest

import lm
from lm.neural import network
from lm.neural.adamw import BETAS, EPSILON, AdamW
from lm.neural.recipe import shapes
from lm.neural.table import descend

if os.environ.get("CI"):
    import torch
else:
    torch = pytest.importorskip("torch", reason="needs the 'peers' dependency group (see docs/development.md)")


def test_the_network_trains_as_in_pytorch():
    random = np.random.default_rng(0)
    recipe = lm.Recipe(context=3, embedding=4, hidden=8, learning_rate=0.01, weight_decay=0.3, steps=70, batch=16)
    ours = {name: random.normal(size=shape) for name, shape in shapes(recipe, 7).items()}
    theirs = {name: torch.tensor(array, requires_grad=True) for name, array in ours.items()}
    groups = [{"params": [each], "weight_decay": recipe.weight_decay * (each.ndim > 1)} for each in theirs.values()]
    optimiser, peer = AdamW(ours, recipe.weight_decay), torch.optim.AdamW(groups, recipe.learning_rate, BETAS, EPSILON)
    for _ in range(recipe.steps):
        contexts, tokens = random.integers(8, size=(recipe.batch, 3)), random.integers(7, size=recipe.batch)
        inputs = theirs["embeddings"][torch.tensor(contexts)].flatten(1)
        logits = torch.relu(inputs @ theirs["hidden"] + theirs["hidden_bias"]) @ theirs["output"]
        expected = torch.nn.functional.cross_entropy(logits + theirs["output_bias"], torch.tensor(tokens))
        peer.zero_grad()
        expected.backward()
        loss, gradients = network.backward(ours, contexts, tokens)
        assert loss == pytest.approx(expected.item())
        for name in ours:
            assert gradients[name] == pytest.approx(theirs[name].grad.numpy(), abs=1e-8)
        optimiser.step(gradients, recipe.learning_rate)
        peer.step()
    for name in ours:
        assert ours[name] == pytest.approx(theirs[name].detach().numpy(), abs=1e-8)


def test_the_tables_gradient_is_pytorchs():
    random = np.random.default_rng(0)
    logits, targets = random.normal(size=(4, 6)), random.dirichlet(np.ones(6), size=4)
    theirs = torch.tensor(logits, requires_grad=True)
    torch.nn.functional.cross_entropy(theirs, torch.tensor(targets), reduction="sum").backward()
    assert descend(logits, targets, 0.1)[1] == pytest.approx(theirs.grad.numpy())
