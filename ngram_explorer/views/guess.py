"""The class against the model. Nothing about a round's answer is sent until its guess is in."""

import pandas as pd
import streamlit as st

from lm.errors import InputError
from lm.experiments.guessing import Round, choose_positions, play
from lm.ngram.transitions import frequent_followers
from lm.spelling import spell, unspell
from ngram_explorer.figures.bars import Series, bars
from ngram_explorer.figures.style import DRAW, MODEL
from ngram_explorer.labels import number, phrase, token_labels, visible
from ngram_explorer.layout.controls import Tools
from ngram_explorer.live.content import Action, Content, Line, Reading, Span
from ngram_explorer.live.frames import Cell
from ngram_explorer.live.panel import panel
from ngram_explorer.results.experiment import Lab
from ngram_explorer.state.settings import next_seed
from ngram_explorer.views.passages import join, tokens_for
from ngram_explorer.views.table import value_name
from ngram_explorer.visit import Desk

ROUNDS = 20
_KEYS = {"char": 70, "word": 40, "whitespace": 40}  # common tokens offered as buttons


class Game:
    def __init__(self, lab: Lab) -> None:
        self.positions = choose_positions(lab.held_out, ROUNDS, lab.settings.game).tolist()
        self.guesses = [unspell(word) for word in lab.settings.guesses.split()][: len(self.positions)]
        self.played = [play(lab.model, lab.held_out, position) for position in self.positions[: len(self.guesses)]]
        self.round = min(lab.settings.round, len(self.guesses), len(self.positions) - 1)
        self.revealed: Round | None = self.played[self.round] if self.round < len(self.played) else None

    def guessing(self, token: str) -> dict[str, object]:
        return {"guesses": " ".join(map(spell, [*self.guesses, token])), "round": self.round}


def question(lab: Lab) -> Content:
    game, text, tokeniser = lab.once(Game), lab.held_out, lab.tokeniser
    position = game.positions[game.round]
    before = text.excerpt(position, position, tokens_for(lab, 130)).before
    seen = len(before) - min(len(before), lab.settings.order - 1)
    passage = [
        Span("⟨bos⟩ " if len(before) < tokens_for(lab, 130) else "… ", "large faint"),
        Span(join(tokeniser, before[:seen]), "large"),
        Span(
            join(tokeniser, before[seen:], continues=seen > 0).replace(" ", "␣" if tokeniser.unit == "char" else " "),
            "large given",
        ),
        Span(visible(game.revealed.truth) if game.revealed else " ? ", "chip large focus"),
    ]
    lines: list[Line] = [passage]
    if game.revealed:
        for who, guess in (("The class", game.guesses[game.round]), ("The model", game.revealed.model_guess)):
            outcome = "right" if game.revealed.is_right(guess) else "wrong"
            lines.append([Span(f"{who} guessed “{visible(guess)}”: ", "large"), Span(outcome, "large given")])
    else:
        common = sorted(
            lab.cached("guess keys", lambda: frequent_followers(lab.model, [], _KEYS[tokeniser.unit])).tolist()
        )
        keys = [lab.vocabulary[token] for token in common if token != lab.vocabulary.unk]
        lines.append([Span(visible(key), "chip key", "", game.guessing(key)) for key in keys])
    has_next = game.revealed and game.round + 1 < len(game.positions)
    actions = [
        Action("Next round", {"round": game.round + 1} if has_next else None),
        Action("New game", {"game": next_seed(lab.settings.game), "guesses": "", "round": 0}),
    ]
    note = (
        "The model sees only the part in bold. ⟨eos⟩ means that the text ends here. Type any token that has no button."
    )
    return Content(
        f"Round {game.round + 1} of {len(game.positions)}: what comes next?", note, lines=lines, actions=actions
    )


def ranking(lab: Lab) -> Content:
    shown = lab.once(Game).revealed
    if shown is None:
        return Content("The model's ranking", lines=[[Span("Hidden until the class has guessed.", "remark")]])
    drawn = bars(
        token_labels(lab.vocabulary, shown.ranking),
        [Series("model", shown.probabilities, MODEL)],
        value_name(lab).capitalize(),
        1.1 * shown.probabilities[0] or 1,
    )
    drawn["data"][0]["marker"]["color"] = [
        DRAW if rank == shown.truth_rank else MODEL for rank in range(1, len(shown.ranking) + 1)
    ]
    truth = Reading("The truth is outside its vocabulary")
    if shown.truth_rank:
        truth = Reading(
            f"The truth, with {value_name(lab)} {number(shown.truth_probability)}, ranks", f"{shown.truth_rank:,}", DRAW
        )
    return Content("The model's ranking", readings=[truth], figure=drawn)


def score(lab: Lab) -> Content:
    game = lab.once(Game)
    rounds = list(zip(game.played, game.guesses, strict=True))
    readings = [
        Reading("The class", str(sum(played.is_right(guess) for played, guess in rounds))),
        Reading("The model", str(sum(played.is_right(played.model_guess) for played, _ in rounds))),
        Reading("out of", str(len(rounds))),
    ]
    rows = [
        (
            at,
            visible(played.truth),
            *(visible(each) + " ✓" * played.is_right(each) for each in (guess, played.model_guess)),
        )
        for at, (played, guess) in enumerate(rounds, start=1)
    ]
    table = pd.DataFrame(rows[::-1], columns=["Round", "Truth", "Class", "Model"]) if rows else None
    return Content("Score: one point for the exact token", readings=readings, table=table)


def _typed_guess(desk: Desk) -> None:
    typed, lab = st.session_state["typed guess"], desk.lab()
    st.session_state["typed guess"] = ""
    try:
        tokens, game = lab.tokeniser.tokens(typed), Game(lab)
        if len(tokens) != 1:
            raise InputError(f"A guess is one token, but “{phrase(tokens, 'word')}” is {len(tokens)}.")
        if not game.revealed:
            desk.change(game.guessing(tokens[0]))
    except InputError as error:
        desk.problem = str(error)


def guess_view(desk: Desk, tools: Tools) -> None:
    waiting = Game(desk.lab()).revealed is None
    with (
        tools,
        st.form("guess", border=False, width=250),
        st.container(horizontal=True, vertical_alignment="bottom", wrap=False),
    ):
        st.text_input("Or type a guess", key="typed guess", max_chars=40, autocomplete="off")
        st.form_submit_button("Guess", on_click=_typed_guess, args=[desk], disabled=not waiting)
    panel(
        desk,
        "question ranking / question score",
        columns="3fr 2fr",
        rows="minmax(0, 1fr) minmax(0, 1fr)",
        question=Cell(question),
        ranking=Cell(ranking),
        score=Cell(score),
    )
