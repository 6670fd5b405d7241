"""The class against the model. Nothing about a round's answer is sent until its guess is in."""

import pandas as pd

from lm.errors import InputError
from lm.experiments.guessing import Game, Round, choose_positions
from lm.experiments.translating import guess_in
from lm.spelling import spell, unspell
from lm.text.tokens import Tokeniser
from ngram_explorer.figures.bars import Series, bars
from ngram_explorer.figures.style import DRAW, MODEL
from ngram_explorer.labels import number, sentences, shorten, token_labels, visible
from ngram_explorer.results.data import Data
from ngram_explorer.results.experiment import Experiment
from ngram_explorer.results.inference import NotYetError
from ngram_explorer.results.transformer import Transformer, transformer
from ngram_explorer.state.settings import Changes, next_seed
from ngram_explorer.storage.cache import per_data
from ngram_explorer.views import captions, rival
from ngram_explorer.views.content import Action, Content, Line, Passage, Readout, Span
from ngram_explorer.views.controls import Entry
from ngram_explorer.views.notes import value_name
from ngram_explorer.views.passages import stretches, tokens_for
from ngram_explorer.views.selection import common_followers
from ngram_explorer.views.view import Cell, Panel, View, until

ROUNDS = 20
_SHOWN_CHARACTERS = 130


def shown_before(data: Data, position: int) -> tuple[list[str], bool]:
    """The tokens that the class sees, and whether they reach back to the document's start."""
    room = tokens_for(data, _SHOWN_CHARACTERS)
    before = data.held_out_text.excerpt(position, position, room).before
    return before, len(before) < room


@per_data
def _rival_guess(data: Data, position: int, player: Transformer) -> str:
    """From the text that the class sees, after a few documents that show it where this text's documents end."""
    tokeniser, model = data.vocab.tokeniser, player.model.for_documents(data.held_out_text.documents)
    examples = [each for each in data.training.documents[:50] if len(each) < 100][:4]
    shown = tokeniser.join(shown_before(data, position)[0])[-2 * _SHOWN_CHARACTERS :]
    return guess_in(tokeniser, model, "\n".join([*tokeniser.normalise(examples), shown]))


class Turn:
    """The game so far, and the round that is on screen."""

    def __init__(self, experiment: Experiment) -> None:
        state, text = experiment.settings.guessing, experiment.data.held_out_text
        positions = choose_positions(text, ROUNDS, state.game, state.openings).tolist()
        self.game = game = Game(experiment.model, text, positions, [unspell(word) for word in state.guesses.split()])
        self.number = min(state.round, len(game.rounds), len(positions) - 1)
        self.revealed: Round | None = game.rounds[self.number] if self.number < len(game.rounds) else None
        self.has_rival = rival.is_beside(experiment, writes=False)
        self.rival_guesses: list[str] = []  # the transformer's, as far as it has got
        self.waiting: NotYetError | None = None
        try:
            for played in game.rounds if self.has_rival else []:
                self.rival_guesses.append(_rival_guess(experiment.data, played.position, transformer()))
        except NotYetError as waiting:
            self.waiting = waiting
        self.rival_points = sum(map(Round.is_right, game.rounds, self.rival_guesses))

    def guessing(self, token: str) -> Changes:
        return {"guesses": " ".join(map(spell, [*self.game.guesses, token])), "round": self.number}


def _passage(experiment: Experiment, turn: Turn) -> Line:
    data, position = experiment.data, turn.game.positions[turn.number]
    tokeniser, (before, is_whole) = data.vocab.tokeniser, shown_before(data, position)
    unseen, seen = stretches(tokeniser, before, [max(0, len(before) - experiment.model.context_length)])
    gap = "" if tokeniser.rules.keeps_spaces else " "  # the same before any token, or it would give a mark away
    spans = [
        Span("⟨bos⟩ " if is_whole else "… ", "large faint"),
        Span(unseen, "large"),
        Span(seen.replace(" ", "␣") if tokeniser.rules.keeps_spaces else seen, "large given"),
        Span(gap, "large"),
        Span(visible(turn.revealed.truth) if turn.revealed else " ? ", "chip large focus"),
    ]
    return Passage(spans)


def _result(game: Game) -> str:
    people, model = game.people_points, game.model_points
    if people == model:
        return f"Game over. It is a draw, {people} to {model}."
    if people > model:
        return f"Game over. The class wins, {people} to {model}."
    return f"Game over. The model wins, {model} to {people}."


def question(experiment: Experiment) -> Content:
    turn, vocab = experiment.once(Turn), experiment.data.vocab
    game, lines = turn.game, [_passage(experiment, turn)]
    if turn.revealed:
        guesses = {"The class": game.guesses[turn.number], "The model": turn.revealed.model_guess}
        if turn.number < len(turn.rival_guesses):
            guesses["The transformer"] = turn.rival_guesses[turn.number]
        for who, guess in guesses.items():
            outcome = "right" if turn.revealed.is_right(guess) else "wrong"
            lines.append([Span(f"{who} guessed “{visible(guess)}”: ", "large"), Span(outcome, "large given")])
    else:
        common = sorted(common_followers(experiment.data, (), 70 if vocab.tokeniser.by_characters else 40))
        keys = [vocab[token] for token in common if token != vocab.unk]
        lines.append([Span(visible(key), "chip key", "", turn.guessing(key)) for key in keys])
    if turn.waiting:
        lines.append([Span(str(turn.waiting), "remark")])
    elif game.is_over:
        also = f"The transformer has {turn.rival_points}." if turn.has_rival else ""
        lines.append([Span(sentences(_result(game), also), "large focus")])
    has_next = turn.revealed and turn.number + 1 < len(game.positions)
    content = Content(
        f"Round {turn.number + 1} of {len(game.positions)}: what comes next?",
        sentences(
            "The model sees only the part in bold. ⟨eos⟩ means that the text ends here.",
            f"The transformer sees what you see, after a few training documents. {rival.HAS_READ_MORE}"
            if turn.has_rival
            else "",
            rival.why_absent(experiment, writes=False),
        ),
        lines=lines,
        actions=[
            Action("Next round", {"round": turn.number + 1} if has_next else None),
            Action("New game", {"game": next_seed(experiment.settings.guessing.game)}),
        ],
        hint="Type any token that has no button.",
    )
    return until(turn.waiting, content)


def ranking(experiment: Experiment) -> Content:
    shown, name = experiment.once(Turn).revealed, value_name(experiment)
    if shown is None:
        return Content("The model's ranking", lines=[[Span("Hidden until the class has guessed.", "remark")]])
    labels, values = token_labels(experiment.data.vocab, shown.ranking), shown.probabilities.tolist()
    truth, rank = Readout("The truth is outside its vocabulary"), shown.truth_rank or 0
    if rank:
        truth = Readout(f"The truth, with {name} {number(shown.truth_probability)}, ranks", f"{rank:,}", DRAW)
    if rank > len(labels):
        labels, values = [*labels, visible(shown.truth)], [*values, shown.truth_probability]
    drawn = bars(labels, [Series("model", values, MODEL)], name.capitalize(), 1.1 * values[0] or 1)
    marked = min(rank, len(labels)) - 1
    drawn["data"][0]["marker"]["color"] = [DRAW if at == marked else MODEL for at in range(len(labels))]
    return Content("The model's ranking", readouts=[truth], figure=drawn)


def score(experiment: Experiment) -> Content:
    turn = experiment.once(Turn)
    game = turn.game

    def marked(played: Round, guess: str) -> str:
        return f"{visible(guess)} ✓" if played.is_right(guess) else visible(guess)

    rows = [
        (at, visible(played.truth), marked(played, guess), marked(played, played.model_guess))
        for at, (played, guess) in enumerate(zip(game.rounds, game.guesses, strict=True), start=1)
    ]
    readouts = [
        Readout("The class", str(game.people_points)),
        Readout("The model", str(game.model_points)),
        Readout("out of", str(len(rows))),
    ]
    table = pd.DataFrame(rows, columns=["Round", "Truth", "Class", "Model"])
    if turn.has_rival:
        readouts.insert(2, Readout("The transformer", "…" if turn.waiting else str(turn.rival_points)))
        so_far = list(map(marked, game.rounds, turn.rival_guesses))
        table["Transformer"] = so_far + ["…"] * (len(rows) - len(so_far))
    return Content("Score: one point for the exact token", readouts=readouts, table=table[::-1] if rows else None)


def typed_token(tokeniser: Tokeniser, typed: str) -> str:
    tokens = tokeniser.tokens(typed.rstrip() or typed)
    if tokeniser.unit == "subword" and typed[:1].isalnum() and len(word := tokeniser.tokens(f" {typed.rstrip()}")) == 1:
        tokens = word  # whoever types a word means a new word, which starts with its space
    if len(tokens) != 1 or len(typed) > 60:
        raise InputError(f"A guess is one token, but “{shorten(typed, 60)}” is {len(tokens)}.")
    return tokens[0]


def _typed_guess(experiment: Experiment, typed: str) -> Changes:
    token, turn = typed_token(experiment.data.vocab.tokeniser, typed), experiment.once(Turn)
    return {} if turn.revealed else turn.guessing(token)


GUESS = View(
    "guess",
    "Guess",
    lambda experiment: Panel(
        "question ranking / question score",
        {"question": Cell(question), "ranking": Cell(ranking), "score": Cell(score)},
        columns="3fr 2fr",
        rows="minmax(0, 1fr) minmax(0, 1fr)",
    ),
    lambda experiment: [
        Entry("Type a guess", "Guess", _typed_guess, "guesses", bool(experiment.once(Turn).revealed)),
        *rival.controls(experiment),
    ],
    owns=("guessing", "learning", "rival"),
    caption=lambda experiment: [*captions.model_caption(experiment), *rival.caption(experiment, writes=False)],
)
