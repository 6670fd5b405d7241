"""Every choice that decides a training run, and defaults that suit a text."""

import math
from dataclasses import dataclass, replace

from lm.errors import InputError, require_number
from lm.ngram.smoothing import AddAlpha
from lm.text.encoded import Text

MAX_CONTEXT = 64
_WORK = 2.2e11  # multiplications in a default run's forward passes: about ten seconds of training on one core


@dataclass(frozen=True)
class Recipe:
    """With `hidden=0` it trains the table, and otherwise the network. `for_text` fills in what is left out."""

    context: int  # tokens that the model sees
    embedding: int  # numbers that stand for a token
    hidden: int  # units in the hidden layer
    learning_rate: float
    weight_decay: float
    steps: int
    batch: int  # events in a step; the table takes them all
    alpha: float = 0  # the table's pseudo-count
    seed: int = 0

    def __post_init__(self) -> None:
        require_number("hidden", self.hidden, 0, 2**16, whole=True)
        require_number("context", self.context, 1, MAX_CONTEXT, whole=True)
        require_number("embedding", self.embedding, 0 if self.is_table else 1, 2**12, whole=True)
        require_number("batch", self.batch, 0 if self.is_table else 1, 2**16, whole=True)
        require_number("steps", self.steps, 1, 10**9, whole=True)
        require_number("learning_rate", self.learning_rate, 1e-9, 1e6)
        require_number("weight_decay", self.weight_decay, 0, 1e6)
        require_number("seed", self.seed, 0, math.inf, whole=True)
        AddAlpha(self.alpha)  # refuses a bad one
        if self.is_table and self.context != 1:
            raise InputError("With hidden=0 the model is a table of bigrams, so context must be 1.")
        if self.is_table and (self.embedding or self.batch or self.weight_decay):
            raise InputError("The table (hidden=0) has no embedding, batch or weight_decay. Leave them out.")
        if self.alpha and not self.is_table:
            raise InputError("Only the table (hidden=0) takes alpha. For the network, set weight_decay.")

    @property
    def is_table(self) -> bool:
        return self.hidden == 0

    @classmethod
    def for_text(
        cls,
        training: Text,
        *,
        context: int | None = None,
        embedding: int | None = None,
        hidden: int | None = None,
        learning_rate: float | None = None,
        weight_decay: float | None = None,
        steps: int | None = None,
        batch: int | None = None,
        alpha: float | None = None,
        seed: int = 0,
    ) -> "Recipe":
        """The choices that are given, with defaults for the rest that suit them and the text."""
        choices = {"context": context, "embedding": embedding, "hidden": hidden, "learning_rate": learning_rate}
        choices |= {"weight_decay": weight_decay, "steps": steps, "batch": batch, "alpha": alpha, "seed": seed}
        given = {name: value for name, value in choices.items() if value is not None}

        def completed(*defaults: float) -> Recipe:
            return cls(**dict(zip(choices, defaults, strict=False)) | given)  # type: ignore[arg-type]

        size, events = training.vocab.size, training.event_count
        if hidden == 0:
            table = completed(1, 0, 0, 0.1, 0, 200 if size <= 1000 else 40, 0, 0.5)
            rate = learning_rate or min(0.5, max(0.1, 20 / table.steps))
            return replace(table, learning_rate=rate, seed=0)  # nothing about it is random

        by_characters = training.vocab.tokeniser.by_characters
        context, embedding, hidden = (8, 16, 256) if by_characters else (3, 32, 128)
        usual_batch = 256 if events > 20_000 else 64
        sizes = completed(context, embedding, hidden if size <= 3000 else 64, 0.01, 0, 1, usual_batch)
        steps_per_epoch = max(10, events / sizes.batch)
        if steps is None:
            epochs = min(20, events / size / 2)  # the fewer events a token has, the sooner they are learned by heart
            steps = int(round(max(50, min(_WORK / _work_per_step(sizes, size), epochs * steps_per_epoch)), -1))
        if weight_decay is None:
            # Decay forgets a step after about 1 / (rate × decay) more. Remembering only a few epochs curbs overfitting.
            remembered_steps = (2.3 if by_characters else 1.2) * steps_per_epoch
            weight_decay = float(f"{1 / (max(sizes.learning_rate, 0.01) * remembered_steps):.2g}")
        return replace(sizes, steps=steps, weight_decay=weight_decay)


def shapes(recipe: Recipe, vocabulary_size: int) -> dict[str, tuple[int, ...]]:
    """The arrays of weights. A context can hold every token that is predicted, and also <bos>."""
    if recipe.is_table:
        return {"logits": (vocabulary_size + 1, vocabulary_size)}
    return {
        "embeddings": (vocabulary_size + 1, recipe.embedding),
        "hidden": (recipe.context * recipe.embedding, recipe.hidden),
        "hidden_bias": (recipe.hidden,),
        "output": (recipe.hidden, vocabulary_size),
        "output_bias": (vocabulary_size,),
    }


def parameter_count(recipe: Recipe, vocabulary_size: int) -> int:
    return sum(map(math.prod, shapes(recipe, vocabulary_size).values()))


def training_bytes(recipe: Recipe, vocabulary_size: int) -> int:
    """About how much memory training takes beside the text: copies of the weights, and one batch's layers."""
    per_event = 6 * recipe.context * recipe.embedding + 3 * recipe.hidden + 3 * vocabulary_size
    return 4 * (9 * parameter_count(recipe, vocabulary_size) + recipe.batch * per_event)


def what_to_lower(recipe: Recipe) -> str:
    """A sentence for a recipe that takes too much memory."""
    if recipe.is_table:
        return "Raise the minimum count, to make the vocabulary smaller."
    return "Lower the hidden units, embedding size, context or batch, or raise the minimum count."


def _work_per_step(recipe: Recipe, vocabulary_size: int) -> float:
    """In multiplications. The softmax and the update cost as much as some dozens for each number that they touch."""
    inputs = recipe.context * recipe.embedding
    per_event = (inputs + vocabulary_size + 30) * (recipe.hidden + 40)
    return recipe.batch * per_event + 25 * parameter_count(recipe, vocabulary_size) + 1e6
