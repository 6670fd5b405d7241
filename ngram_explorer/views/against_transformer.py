"""Compare's other form: the visitor's model beside the transformer."""

import math

import lm
from lm.arrays import largest
from lm.uncertainty import Interval
from ngram_explorer.figures.bars import ranking
from ngram_explorer.figures.style import DRAW, MODEL
from ngram_explorer.labels import ending_of, sentences, token_labels
from ngram_explorer.results.experiment import Experiment
from ngram_explorer.results.scoreboard import Board
from ngram_explorer.results.transformer import transformer
from ngram_explorer.views import captions, rival
from ngram_explorer.views.content import Action, Content, Span
from ngram_explorer.views.drawing import draw_sliders
from ngram_explorer.views.next_token import tempered_bars
from ngram_explorer.views.notes import not_paid_for, resampling_note, unknown_note
from ngram_explorer.views.passages import fill, new_sample, sample_line, written_line
from ngram_explorer.views.scoreboard import extent_note
from ngram_explorer.views.view import ONLY_THE_DRAW, THE_DRAW, THE_MODEL, Cell, Panel, until

_TOKENS = 48


def your_text(experiment: Experiment) -> Content:
    return Content(
        "Your model",
        " · ".join(captions.model_caption(experiment)),
        lines=[sample_line(experiment, sample) for sample in fill(experiment, 200, most=3)],
        actions=[new_sample(experiment)],
    )


def its_text(experiment: Experiment) -> Content:
    sample, waiting = experiment.transformer_writes(_TOKENS, {})
    if waiting and not sample.ids:
        raise waiting
    line = written_line(transformer().model.vocab.tokeniser, sample, experiment.settings.draw.prompt)
    return until(waiting, Content(rival.title(), rival.UNFILTERED, lines=[line]))


def _next_token(experiment: Experiment, model: lm.Model, note: str = "") -> Content:
    prompt = experiment.settings.draw.prompt
    row = model.distribution(prompt)
    tokens = largest(row, 6)
    labels, before, after = token_labels(model.vocab, tokens), row[tokens], experiment.decoding.apply(row)[tokens]
    title = f"After “{ending_of(prompt, 24)}”" if prompt else "Its first token"
    return tempered_bars(title, labels, before, after, row, note=note)


def your_row(experiment: Experiment) -> Content:
    return _next_token(
        experiment, experiment.model, unknown_note(experiment.data.vocab, experiment.settings.draw.prompt)
    )


def its_row(experiment: Experiment) -> Content:
    transformer().require_short(experiment.settings.draw.prompt)
    return _next_token(experiment, transformer().model)


def difference(experiment: Experiment) -> Content:
    board, title = Board(experiment.settings), "Bits per character"
    theirs, unpaid = board.transformer_bits(transformer()), not_paid_for(board.text_for(experiment.data))
    ranked, actions = [("Transformer", DRAW, board.interval(theirs))], []
    if unpaid:
        verdict = f"Your model cannot be ranked beside it, as it does not pay for {unpaid}."
        actions = [Action("Use subwords", {"unit": "subword", "lowercase": False, "alphabet": "all", "markers": True})]
    else:
        ours = board.fitted_bits(experiment.fitted)
        ranked.insert(0, ("Your model", MODEL, board.interval(ours)))
        verdict = _verdict(board.interval(ours - theirs))
    drawn = ranking([(name, colour, each.estimate, each.low, each.high) for name, colour, each in ranked])
    return Content(title, extent_note(board), figure=drawn, lines=[[Span(verdict, "given small")]], actions=actions)


def _verdict(gap: Interval) -> str:
    if math.isinf(gap.estimate):
        return "Your model gives some held-out token probability 0."
    verdict = f"Your model needs {abs(gap.estimate):.2f} {'more' if gap.estimate > 0 else 'fewer'}."
    paired = (
        "" if gap.low is None else f"The paired 95% interval of yours minus its is {gap.low:.2f} to {gap.high:.2f}."
    )
    return sentences(verdict, paired.replace("-", "−"), resampling_note(gap) if gap.too_few else "")


def panel(experiment: Experiment) -> Panel:
    return Panel(
        "a_text b_text sliders / a_text b_text difference / a_row b_row difference",
        {
            "a_text": Cell(your_text, THE_DRAW),
            "b_text": Cell(its_text, ONLY_THE_DRAW),
            "a_row": Cell(your_row, THE_DRAW),
            "b_row": Cell(its_row, ONLY_THE_DRAW),
            "difference": Cell(difference, THE_MODEL),
        },
        draw_sliders(experiment),
        columns="35fr 35fr 30fr",
        rows="auto minmax(0, 2fr) minmax(0, 3fr)",
    )
