"""What the views share that can set the host's transformer beside the visitor's model."""

from ngram_explorer.results.experiment import Experiment
from ngram_explorer.results.transformer import HOW_TO_ADD, transformer
from ngram_explorer.storage.pretrained import installed
from ngram_explorer.views.controls import Control, Toggle

UNFILTERED = "It has read vastly more, perhaps this very text, and what it writes is unfiltered."
HAS_READ_MORE = "It has read vastly more, perhaps this very text."
CLOSED = "The transformer's text is unfiltered, so here it writes only on the host's own screen."


def controls(experiment: Experiment) -> list[Control]:
    return (
        [Toggle("transformer", "Transformer", "Set a real, pretrained transformer beside it.")] if installed() else []
    )


def why_absent(experiment: Experiment, *, writes: bool) -> str:
    """Empty unless the transformer is asked for, and cannot be shown."""
    if not experiment.settings.rival.transformer:
        return ""
    return HOW_TO_ADD if not installed() else CLOSED if writes and not experiment.may_prompt else ""


def is_beside(experiment: Experiment, *, writes: bool) -> bool:
    return experiment.settings.rival.transformer and not why_absent(experiment, writes=writes)


def title() -> str:
    return f"The transformer, {transformer().title}"


def caption(experiment: Experiment, *, writes: bool) -> list[str]:
    return [f"beside {transformer().title}"] if is_beside(experiment, writes=writes) else []
