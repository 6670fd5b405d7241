"""The projector's side of Guess: the class's votes beside the model's probabilities and the truth."""

import math
from collections.abc import Sequence
from dataclasses import replace
from functools import partial

import pandas as pd

from lm.errors import InputError
from lm.experiments.guessing import Round, Votes, losses
from lm.spelling import spell
from lm.text.vocabulary import Marker
from ngram_explorer.figures.bars import Series, bars
from ngram_explorer.figures.style import MODEL, SERIES
from ngram_explorer.labels import log_text, log_unit, percent, quantity, sentences, visible
from ngram_explorer.results.experiment import Experiment
from ngram_explorer.rooms.guess import may_be_shown, votes_in
from ngram_explorer.storage import polls
from ngram_explorer.storage.polls import Poll
from ngram_explorer.storage.rooms import Activity, Room
from ngram_explorer.views import captions, guess
from ngram_explorer.views.content import Content, Readout, Span
from ngram_explorer.views.guess import Turn
from ngram_explorer.views.view import Cell, Panel, View

CLASS = SERIES[0]
_FROM_THE_CLASS, _FROM_THE_MODEL = 5, 3


def _question(experiment: Experiment) -> Content:
    """As on the Guess page, but the keys are on the phones."""
    content, is_revealed = guess.question(experiment), experiment.once(Turn).revealed
    lines = content.lines if is_revealed else [content.lines[0], [Span("Vote on your phone.", "remark")]]
    return replace(content, lines=lines, actions=(), hint="")


def _model_gives(experiment: Experiment, played: Round, tokens: Sequence[str]) -> list[float]:
    """Nothing, to a token outside its vocabulary."""
    model, vocab = experiment.model, experiment.data.vocab
    row = model.row(experiment.data.held_out_text.context_at(played.position, model.context_length))
    ids = [vocab.id_of(token) if isinstance(token, Marker) else int(vocab.ids([token])[0]) for token in tokens]
    return [0.0 if each == vocab.unk else float(row[each]) for each in ids]


def _votes(rounds: Sequence[Poll], experiment: Experiment) -> Content:
    turn = experiment.once(Turn)
    played = turn.game.rounds[turn.number]
    poll, vocab = rounds[turn.number], experiment.data.vocab
    votes, shown = votes_in(poll), may_be_shown(poll)
    favourites = [*Votes(shown).ranking[:_FROM_THE_CLASS], *(vocab[each] for each in played.ranking[:_FROM_THE_MODEL])]
    by_spelling = {spell(token): token for token in [*favourites, played.truth]}
    tokens, marked = list(by_spelling.values()), list(by_spelling).index(spell(played.truth))
    labels = [f"✓ {visible(token)}" if at == marked else visible(token) for at, token in enumerate(tokens)]
    people, model = list(map(votes.probability, tokens)), _model_gives(experiment, played, tokens)
    others, unread = votes.total - sum(shown[each] for each in by_spelling), votes.total - shown.total()
    both = [Series("class", people, CLASS), Series("model", model, MODEL)]
    drawn = bars(labels, both, "Probability", 1.1 * max(*people, *model) or 1, marked=marked)
    drawn["layout"]["meta"]["labelSize"] = 20
    return Content(
        "The class's votes and the model's probabilities",
        sentences(
            f"Other tokens had {quantity(others, 'vote')} of {votes.total}." if others else "",
            "A word outside the vocabulary is ⟨unk⟩ until you approve it." if unread else "",
            "" if experiment.model.sums_to_one else "This model's bars are scores, which need not add up to 1.",
        ),
        [
            Readout("The class gave the truth", percent(people[marked]), CLASS),
            Readout("The model gave it", percent(model[marked]), MODEL),
        ],
        drawn,
        data=lambda: pd.DataFrame({"token": list(map(visible, tokens)), "class": people, "model": model}),
    )


def _score(rounds: Sequence[Poll], experiment: Experiment) -> Content:
    played, content = experiment.once(Turn).game.rounds, guess.score(experiment)
    both = losses(played, [votes_in(poll) for poll in rounds[: len(played)]])
    note = "Each side's guess is its likeliest token."
    if both and experiment.model.sums_to_one:
        people, model = (log_text(loss, experiment.settings, 2) for loss in both)
        unknown = sum(not each.truth_rank for each in played)
        note = sentences(
            note,
            f"As language models, the class has a loss of {people} and the model {model}, "
            f"in {log_unit(experiment.settings)}.",
            "One truth with no votes makes it infinite: a class needs smoothing too." * math.isinf(both[0]),
            f"That leaves out {quantity(unknown, 'round')} with a truth outside the vocabulary." if unknown else "",
        )
    return replace(content, note=note)


def _panel(room: Room, experiment: Experiment) -> Panel:
    rounds, game = polls.asked(room, Activity.GUESS), experiment.once(Turn).game
    text = experiment.data.held_out_text
    if len(rounds) <= experiment.once(Turn).number or any(
        poll.question["positions"] != game.positions or poll.question["truth"] != spell(text.token_at(position))
        for poll, position in zip(rounds, game.positions, strict=False)
    ):
        raise InputError("The text has changed since this game began. Press New game.")
    cells = {"question": Cell(_question), "score": Cell(partial(_score, rounds))}
    if not experiment.once(Turn).revealed:
        return Panel("question score", cells, columns="2fr 1fr")
    cells["votes"] = Cell(partial(_votes, rounds))
    return Panel("question votes / score votes", cells, columns="1fr 1fr", rows="minmax(0, 6fr) minmax(0, 5fr)")


def view(room: Room) -> View:
    owns = ("guessing", "learning")
    return View("room-guess", "Guess", partial(_panel, room), owns=owns, caption=captions.model_caption)
