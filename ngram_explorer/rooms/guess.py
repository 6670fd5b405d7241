"""Guess: the game of the Guess page, with the token that most phones vote for as the class's guess.

Each round is a poll. It keeps the game's text and its secret seed, so the game outlasts the teacher's tab.
"""

import secrets
from collections import Counter

from lm.errors import InputError
from lm.experiments.guessing import Votes
from lm.spelling import spell, unspell
from lm.text.vocabulary import EOS, UNK, Marker
from ngram_explorer.labels import visible
from ngram_explorer.results.experiment import Experiment
from ngram_explorer.rooms.limits import LONGEST_GUESS, require_length
from ngram_explorer.rooms.screen import Box, Button, Buttons, Heading, Screen, Words, say, waiting
from ngram_explorer.state import links
from ngram_explorer.state.settings import DATA_GROUPS, Changes, Settings, limits, names_in
from ngram_explorer.storage import polls
from ngram_explorer.storage.polls import Poll
from ngram_explorer.storage.rooms import Activity, Approval, Room
from ngram_explorer.views.content import Span
from ngram_explorer.views.direction import runs_from_the_right
from ngram_explorer.views.guess import Turn, shown_before, typed_token
from ngram_explorer.views.passages import stretches
from ngram_explorer.views.selection import common_followers
from ngram_explorer.visit import Visit

_OF_THE_DATA = names_in(*DATA_GROUPS)


class RoomGame:
    """Holds the game's own text and rounds. The model is whichever the teacher has chosen now."""

    def __init__(self, visit: Visit, room: Room) -> None:
        self._visit, self._room = visit, room

    @property
    def rounds(self) -> list[Poll]:
        return polls.asked(self._room, Activity.GUESS)

    @property
    def settings(self) -> Settings:
        rounds = self.rounds
        if not rounds:
            return self._visit.settings
        began = rounds[0].question
        guesses = " ".join(spell(shown_guess(each)) for each in rounds if each.is_revealed)
        place = {"game": began["seed"], "round": len(rounds) - 1, "guesses": guesses}
        return self._visit.settings.changed(links.from_pin(began["pin"]).values(_OF_THE_DATA) | place)

    def change(self, changes: Changes) -> None:
        self._visit.change(changes)

    @property
    def is_on_the_teachers_text(self) -> bool:
        return self.settings.values(_OF_THE_DATA) == self._visit.settings.values(_OF_THE_DATA)

    @property
    def has_votes(self) -> bool:
        return any(each.answers() for each in self.rounds)

    def start(self) -> None:
        """The seed is random and stays on the server, so no pupil can look the rounds up on the Guess page."""
        first = _round(self._visit.settings.changed({"game": secrets.randbelow(int(limits("game")[1]))}), 0)
        with self._room.changing():
            polls.forget(self._room, Activity.GUESS)
            polls.ask(self._room, Activity.GUESS, "0", first)

    def reveal(self, poll: Poll) -> None:
        if not poll.answers():
            raise InputError("Nobody has voted yet.")
        poll.reveal()

    def go_on_from(self, poll: Poll) -> None:
        """Asking twice does not skip a round."""
        if self.rounds[-1].id == poll.id and poll.is_revealed and not is_last(poll):
            number = poll.question["number"] + 1
            polls.ask(self._room, Activity.GUESS, str(number), _round(self.settings, number))


def _round(settings: Settings, number: int) -> dict[str, object]:
    experiment = Experiment(settings)
    data, positions = experiment.data, Turn(experiment).game.positions
    text, vocab = data.held_out_text, data.vocab
    before, is_whole = shown_before(data, positions[number])
    (passage,) = stretches(vocab.tokeniser, before, [])
    by_characters = vocab.tokeniser.by_characters
    common = {*common_followers(data, (), 41 if by_characters else 8), vocab.eos} - {vocab.unk}
    return {
        "pin": links.as_pin(settings),
        "seed": settings.guessing.game,
        "number": number,
        "positions": positions,
        "passage": ("" if is_whole else "… ") + (passage[:-1] + "␣" if passage.endswith(" ") else passage),
        "keys": [spell(vocab[token]) for token in sorted(token for token in common if token is not None)],
        "truth": spell(text.token_at(positions[number])),
    }


def is_last(poll: Poll) -> bool:
    return poll.question["number"] + 1 == len(poll.question["positions"])


def votes_in(poll: Poll) -> Votes:
    return Votes(poll.counts())


def may_be_shown(poll: Poll) -> Counter[str]:
    """A word that is neither in the vocabulary nor the truth could be anything, so it waits for approval."""
    truth: str = poll.question["truth"]
    return poll.counts(Approval.APPROVED) | Counter({truth: poll.counts()[truth]})


def shown_guess(poll: Poll) -> str:
    guess = votes_in(poll).guess
    return guess if spell(guess) in may_be_shown(poll) else UNK


def vote(poll: Poll, phone: str, typed: str, key: str) -> None:
    """For the key that was pressed, or else for what was typed."""
    if key in poll.question["keys"]:
        poll.vote(phone, key, needs_approval=False)
        return
    require_length(typed, LONGEST_GUESS)
    vocab = Experiment(links.from_pin(poll.question["pin"])).data.vocab
    token = typed_token(vocab.tokeniser, typed)
    poll.vote(phone, spell(token), needs_approval=vocab.ids([token])[0] == vocab.unk)


def screen(room: Room, phone: str) -> Screen:
    """Until the reveal, nothing in it depends on the truth."""
    if not (poll := polls.current(room, Activity.GUESS)):
        return waiting("Guess the next token")
    asked, own = poll.question, poll.vote_of(phone)
    blank = Span(_written(asked["truth"]) if poll.is_revealed else "?", "blank")
    top: Screen = [
        Heading(f"Round {asked['number'] + 1} of {len(asked['positions'])}: what comes next?"),
        Words([Span(asked["passage"]), blank], "passage", "rtl" if runs_from_the_right(asked["passage"]) else "ltr"),
    ]
    if poll.is_revealed:
        return [*top, *_outcome(room, phone, own, asked["truth"])]
    message = {"do": "vote", "poll": poll.id}
    keys = [Button(_key_label(key), message | {"key": key}, "chosen" * (key == own)) for key in asked["keys"]]
    status = f"Your vote is “{_written(own)}”. You can still change it." if own else "You have not voted yet."
    box = Box("Type your guess, or press a key.", "Vote", message, LONGEST_GUESS)
    return [*top, say(status, "status done" if own else "status"), box, Buttons(keys, "keys")]


def _written(spelling: str) -> str:
    return visible(unspell(spelling))


def _key_label(spelling: str) -> str:
    token = unspell(spelling)
    if isinstance(token, Marker) and token == EOS:
        return f"{visible(token)} it ends here"
    return f"{visible(token)} space" if token == " " else visible(token)


def _outcome(room: Room, phone: str, own: str | None, truth: str) -> Screen:
    played = [each for each in polls.asked(room, Activity.GUESS) if each.is_revealed]
    points = sum(each.vote_of(phone) == each.question["truth"] for each in played)
    verdict = "You did not vote in this round."
    if own:
        verdict = "✓ You were right." if own == truth else f"You voted for “{_written(own)}”."
    return [
        say(verdict, "status done" if own == truth else "status"),
        say(f"Your score is {points} out of {len(played)}."),
    ]
