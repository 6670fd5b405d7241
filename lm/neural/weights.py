"""A learned model's numbers: arrays by name, in the shapes that `recipe.shapes` gives."""

from collections.abc import Mapping
from typing import TypeAlias

from lm.arrays import Floats
from lm.errors import InputError

Weights: TypeAlias = Mapping[str, Floats]


class DivergenceError(InputError):
    """Training made the loss grow instead of fall."""

    @classmethod
    def at(cls, step: int) -> "DivergenceError":
        return cls(f"Training diverged at step {step:,}: the loss grew instead of falling. Lower the learning rate.")


def frozen_copy(weights: Weights) -> Weights:
    copies = {name: array.copy() for name, array in weights.items()}
    for array in copies.values():
        array.flags.writeable = False
    return copies
