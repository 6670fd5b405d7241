"""The context and the token that a visitor has chosen, kept in the settings by their spelling."""

from collections.abc import Sequence

import numpy as np

from lm import AddAlpha
from lm.errors import InputError
from lm.ngram.transitions import Context, Transitions, frequent_contexts, frequent_followers
from lm.spelling import spell, unspell
from lm.text.vocabulary import Marker, Vocabulary
from ngram_explorer.results.experiment import Lab
from ngram_explorer.state.settings import FIELDS


def spelled(vocabulary: Vocabulary, ids: Sequence[int]) -> str:
    return " ".join(spell(vocabulary[int(token)]) for token in ids)[: FIELDS["context"].metadata["longest"]]


def parsed(vocabulary: Vocabulary, spelling: str) -> Context:
    """The ids of spelled tokens, or none if any is foreign to this vocabulary."""
    tokens = [unspell(word) for word in spelling.split()]
    try:
        ids = [vocabulary.id_of(t) if isinstance(t, Marker) else int(vocabulary.ids([t])[0]) for t in tokens]
    except InputError:
        return ()
    return tuple(ids) if [vocabulary[token] for token in ids] == tokens else ()


def common_contexts(lab: Lab) -> list[Context]:
    order = lab.settings.order
    return lab.cached(("common contexts", order), lambda: frequent_contexts(lab.training, order, 80))


def chosen_context(lab: Lab) -> Context:
    """The chosen context if it suits the order, or else a common one that is easy to read."""
    vocabulary, length = lab.vocabulary, lab.settings.order - 1
    context = parsed(vocabulary, lab.settings.context)
    context = context[max(0, len(context) - length) :]
    opens_document = vocabulary.markers and context[:1] == (vocabulary.bos,)
    if (len(context) == length or opens_document) and vocabulary.bos not in context[opens_document:]:
        return context
    return lab.cached(("telling context", length), lambda: _telling_context(lab))


def _telling_context(lab: Lab) -> Context:
    """Among common contexts, the one in the commonest n-gram that is all letters, such as "of the"."""
    vocabulary, model = lab.vocabulary, lab.dataset.model(lab.settings.order, AddAlpha())
    common = common_contexts(lab)[:20]
    table = Transitions(model, common, frequent_followers(model, common, 20))
    rows = [bool(context) and vocabulary[context[-1]].isalpha() for context in common]
    columns = [vocabulary[token].isalpha() for token in table.tokens]
    return common[int((table.counts * np.outer(rows, columns)).max(axis=1).argmax())]


def chosen_token(lab: Lab, context: Context) -> int:
    token = parsed(lab.vocabulary, lab.settings.token)
    if len(token) == 1 and token[0] < lab.vocabulary.size:
        return token[0]
    return int(frequent_followers(lab.model, [context], 1)[0])


def typed_context(lab: Lab) -> Context:
    """The end of the text in the "find_rows" box, or the chosen context while that is empty."""
    if not lab.settings.find_rows:
        return chosen_context(lab)
    return lab.model.context(lab.vocabulary.history(lab.settings.find_rows))
