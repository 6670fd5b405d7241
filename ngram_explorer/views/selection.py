"""The context and the token that a visitor has chosen, kept in the settings by their spelling."""

from collections.abc import Sequence

import numpy as np

from lm.errors import InputError
from lm.ngram.transitions import frequent_contexts, frequent_followers
from lm.spelling import spell, unspell
from lm.text.vocabulary import Context, Marker, Vocabulary
from ngram_explorer.results.data import Data
from ngram_explorer.results.experiment import Experiment
from ngram_explorer.state.settings import longest
from ngram_explorer.storage.cache import per_data
from ngram_explorer.views.controls import TextBox

AFTER_BOX = TextBox("after", "After this text", 220)


def spelled(vocab: Vocabulary, ids: Sequence[int]) -> str:
    return " ".join(spell(vocab[int(token)]) for token in ids)[: longest("context")]


def parsed(vocab: Vocabulary, spelling: str) -> Context:
    """The ids of spelled tokens, or none if any is foreign to this vocabulary."""
    tokens = [unspell(word) for word in spelling.split()]
    try:
        ids = [vocab.id_of(t) if isinstance(t, Marker) else int(vocab.ids([t])[0]) for t in tokens]
    except InputError:
        return ()
    return tuple(ids) if [vocab[token] for token in ids] == tokens else ()


@per_data
def common_contexts(data: Data, length: int) -> list[Context]:
    return frequent_contexts(data.counted, length + 1, 80)


@per_data
def common_followers(data: Data, contexts: tuple[Context, ...], how_many: int) -> list[int]:
    return frequent_followers(data.counted, contexts, how_many).tolist()


def clicked_context(experiment: Experiment) -> Context | None:
    """The chosen context, if it suits the model."""
    vocab, model = experiment.data.vocab, experiment.model
    context = model.context(parsed(vocab, experiment.settings.selection.context))
    opens_document = vocab.markers and context[:1] == (vocab.bos,)
    fits = (len(context) == model.context_length or opens_document) and vocab.bos not in context[opens_document:]
    return context if fits else None


def chosen_context(experiment: Experiment) -> Context:
    """The chosen context, or else a common one that is easy to read."""
    clicked = clicked_context(experiment)
    return _telling_context(experiment.data, experiment.model.context_length) if clicked is None else clicked


@per_data
def _telling_context(data: Data, length: int) -> Context:
    """Among common contexts, the one in the commonest n-gram that is all letters, such as "of the"."""
    common = common_contexts(data, length)[:20]
    tokens = frequent_followers(data.counted, common, 20)
    rows = [bool(context) and data.vocab[context[-1]].lstrip().isalpha() for context in common]
    columns = [data.vocab[token].lstrip().isalpha() for token in tokens]
    return common[int((data.counted.table(common, tokens) * np.outer(rows, columns)).max(axis=1).argmax())]


def chosen_token(experiment: Experiment, context: Context) -> int:
    vocab = experiment.data.vocab
    token = parsed(vocab, experiment.settings.selection.token)
    if len(token) == 1 and token[0] < vocab.size:
        return token[0]
    return common_followers(experiment.data, (context,), 1)[0]


def typed_context(experiment: Experiment) -> Context:
    """The end of the text in AFTER_BOX, or the chosen context while that is empty."""
    after = experiment.settings.query.after
    return experiment.model.context_after(after) if after else chosen_context(experiment)
