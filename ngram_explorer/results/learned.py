"""The models that are trained, not counted. Their weights come from `runs`, so they may not be ready yet."""

from dataclasses import dataclass

import lm
from lm.errors import InputError
from lm.neural.recipe import Recipe
from lm.neural.training import checkpoint_steps
from ngram_explorer.results import runs
from ngram_explorer.results.data import Data, MendableError
from ngram_explorer.results.models import Fitted, ModelSpec, NgramSpec, tuned_or_usual
from ngram_explorer.state.groups import AUTOMATIC, Learning
from ngram_explorer.state.settings import Settings
from ngram_explorer.storage.cache import per_data


class StillTrainingError(InputError):
    """Asking for the model again keeps its training going, until it is there."""

    def __init__(self, fitted: Fitted, run: runs.Run) -> None:
        super().__init__(progress_text(run))
        self.fitted, self.share_done = fitted, run.checkpoints[-1].step / run.steps[-1]


def progress_text(run: runs.Run) -> str:
    if run.state is runs.State.WAITING:
        return f"Waiting for a turn to train. Runs before this one: {run.ahead + 1}."
    return f"Training: step {run.checkpoints[-1].step:,} of {run.steps[-1]:,}."


@dataclass(frozen=True)
class LearnedSpec(ModelSpec):
    recipe: Recipe
    step: int  # of one of the run's checkpoints

    @property
    def title(self) -> str:
        return "Learned table" if self.recipe.is_table else "Network"

    @property
    def context_length(self) -> int:
        return self.recipe.context

    def build(self, data: Data) -> lm.LearnedModel:
        run = runs.follow(data, self.recipe, self.step)
        for checkpoint in run.checkpoints:
            if checkpoint.step == self.step:
                return lm.LearnedModel(data.vocab, checkpoint.weights)
        raise InputError(run.message) if run.message else StillTrainingError(Fitted(data, self), run)

    def describe(self) -> str:
        recipe = self.recipe
        steps = f"step {self.step:,} of {recipe.steps:,}"
        if recipe.is_table:
            return f"a learned table, alpha {recipe.alpha:g}, {steps}"
        return (
            f"a network, {steps}, context {recipe.context}, embedding {recipe.embedding}, hidden {recipe.hidden}, "
            f"learning rate {recipe.learning_rate:g}, weight decay {recipe.weight_decay:g}, seed {recipe.seed}"
        )


@dataclass(frozen=True)
class MixtureSpec(ModelSpec):
    network: LearnedSpec

    @property
    def title(self) -> str:
        return "Mixture"

    @property
    def context_length(self) -> int:
        return self.network.context_length

    def build(self, data: Data) -> lm.Mixture:
        if "validation" not in data.parts and data.can_evaluate:
            raise InputError("A mixture's weight is fitted on a validation part, and this corpus has none.")
        _ = data.validation
        return lm.Mixture(*self.models(data), _weight(data, self))

    def models(self, data: Data) -> tuple[lm.NgramModel, lm.LearnedModel]:
        network = self.network.build(data)
        return kneser_ney(data, self.context_length).build(data), network

    def describe(self) -> str:
        return f"tuned Kneser-Ney of order {self.context_length + 1} mixed with {self.network.describe()}"


@per_data
def _weight(data: Data, spec: MixtureSpec) -> float:
    return lm.mix(*spec.models(data), data.validation).weight


def kneser_ney(data: Data, context_length: int) -> NgramSpec:
    """The strongest counting model that sees as much as a learned one does."""
    return tuned_or_usual(data, context_length + 1, "kneser-ney")


def recipe_for(learning: Learning, data: Data, is_table: bool) -> Recipe:
    if is_table:
        return Recipe.for_text(data.training, hidden=0, alpha=learning.table_alpha)
    if learning.hidden == 0:
        raise MendableError("A network needs at least one hidden unit.", "Choose for me", {"hidden": AUTOMATIC})
    names = ("embedding", "hidden", "learning_rate", "weight_decay", "steps")
    chosen = {"context": learning.memory} | {name: getattr(learning, name) for name in names}
    given = {name: value for name, value in chosen.items() if value != AUTOMATIC}
    return Recipe.for_text(data.training, seed=learning.training_seed, **given)


def steps_of(recipe: Recipe, data: Data) -> tuple[int, ...]:
    """Those at which a run keeps the weights."""
    return tuple(checkpoint_steps(recipe.steps, runs.LIMITS.checkpoint_count(recipe, data.vocab.size)))


def learned_spec(settings: Settings, data: Data) -> ModelSpec:
    """At the end of its training."""
    recipe = recipe_for(settings.learning, data, settings.learning.family == "table")
    spec = LearnedSpec(recipe, recipe.steps)
    return MixtureSpec(spec) if settings.learning.family == "mixture" else spec
