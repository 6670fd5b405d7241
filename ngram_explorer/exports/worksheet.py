"""A pencil-and-paper worksheet on a scrap of the current corpus, with its answer key."""

from dataclasses import dataclass
from operator import itemgetter

import numpy as np

import lm
from lm.decoding import cumulative_edges, generator, temper
from lm.errors import InputError
from lm.ngram.explaining import ladder
from lm.ngram.transitions import Transitions, frequent_contexts
from ngram_explorer.exports.page import document, table, tag
from ngram_explorer.labels import context_label, number, token_labels, visible
from ngram_explorer.results.experiment import Lab

_SCRAP_TOKENS = {"char": 24, "word": 30, "whitespace": 30}
_TRIES = 30


@dataclass(frozen=True)
class Question:
    ask: str
    answer: str


def _scrap(lab: Lab, random: np.random.Generator) -> lm.Model:
    """An unsmoothed bigram model of a few lowercased lines, short enough to count by hand."""
    tokeniser, documents = lm.Tokeniser(lab.settings.unit, True, lab.tokeniser.alphabet), lab.training.documents
    lines, room = [], _SCRAP_TOKENS[tokeniser.unit]
    drawn = random.choice(len(documents), min(len(documents), 30), replace=False).tolist()
    candidates = [tokeniser.tokens(documents[index][:400]) for index in drawn]
    # Whole documents if some are short enough, and otherwise their openings.
    for tokens in [each for each in candidates if len(each) <= room] or [each[: room // 2] for each in candidates]:
        if 0 < len(tokens) <= room:
            lines.append(tokeniser.join(tokens))
            room -= len(tokens)
    if not lines:
        raise InputError("There is too little text for a worksheet.")
    return lm.fit(lines, tokeniser.unit, 2, lm.AddAlpha(0), unknown=False)


def _best_row(counted: lm.Model) -> tuple[int, tuple[int, ...]]:
    """The context whose followers have the most different counts, and how many different ones."""
    vocabulary = counted.training.vocabulary
    contexts = [each for each in frequent_contexts(counted.training, 2, 8) if each != (vocabulary.bos,)]
    rows = Transitions(counted, contexts, range(vocabulary.size)).counts.tolist()
    return max(((len(set(row) - {0}), context) for row, context in zip(rows, contexts, strict=True)), key=itemgetter(0))


def scrap(lab: Lab) -> lm.Model:
    """If possible, one with an uneven row, since temperature leaves an even one as it is."""
    random = generator(lab.settings.seed)
    for _ in range(_TRIES):
        counted = _scrap(lab, random)
        if _best_row(counted)[0] > 1:
            break
    return counted


def questions(counted: lm.Model, seed: int) -> list[Question]:
    vocabulary, smoothed = counted.training.vocabulary, counted.using(smoothing=lm.AddAlpha(1))
    _, context = _best_row(counted)
    after, size = context_label(vocabulary, context), vocabulary.size
    labels, chain = token_labels(vocabulary, range(size)), counted.evidence.chain(context)
    counts = Transitions(counted, [context], range(size)).counts[0]
    raw, row = counted.row(chain), smoothed.row(chain)
    common, rare, total = int(counts.argmax()), int(counts.argmin()), int(counts.sum())
    followers = [token for token in range(size) if counts[token]]

    def listing(values: list[str]) -> str:
        return "; ".join(f"“{labels[token]}” {value}" for token, value in zip(followers, values, strict=True)) + "."

    def add_one(token: int) -> str:
        step = ladder(smoothed, context, token)[0]
        return (
            f"P({labels[token]} | {after}) = ({step.count} + 1) / "
            f"({step.context_total} + {size}) = {number(step.probability)}"
        )

    drawn = counted.generate(seed, prompt=vocabulary[context[0]], max_tokens=1)
    low, high = cumulative_edges(raw)[drawn.ids[0] : drawn.ids[0] + 2]
    shortest = min(counted.training.documents, key=len)
    score = counted.score([shortest])
    product = " × ".join(number(score.event(index).probability) for index in range(score.text.event_count))
    line = counted.training.documents.index(shortest) + 1
    return [
        Question(
            f"Which tokens follow “{after}”, and how often?", listing([str(counts[token]) for token in followers])
        ),
        Question(
            f"Turn those counts into probabilities, P(next | {after}).",
            listing([f"{counts[t]}/{total} = {number(raw[t])}" for t in followers]),
        ),
        Question(
            "Lay those probabilities end to end from 0 to 1, in the vocabulary's order. "
            f"Which token does the random number {drawn.draws[0]:.4f} choose?",
            f"“{visible(drawn.tokens[0])}”, which owns the stretch from {low:.4f} to {high:.4f}.",
        ),
        Question(
            "At temperature 0.5, each probability is squared and the row is scaled to add up to 1 again. "
            "Work out the new row. Has the model changed?",
            listing([number(temper(raw, 0.5)[token]) for token in followers]) + " No: only the draw has.",
        ),
        Question(
            f"Add 1 to every count in the row, including the zeros (V = {size}). "
            f"What are the probabilities of “{labels[common]}” and of “{labels[rare]}” now?",
            f"{add_one(common)}, and {add_one(rare)}. Before, they were {number(raw[common])} "
            f"and {number(raw[rare])}. The row still sums to {number(row.sum())}.",
        ),
        Question(
            f"Without smoothing, what is the probability of the whole of line {line}, including its ⟨eos⟩? "
            "What is its loss per token, in nats?",
            f"{product}. The logs sum to {number(score.log_probability, 4)}, so the loss "
            f"over {score.text.event_count} events is {number(score.loss, 4)}.",
        ),
        Question(
            "Why is that loss not a fair test of the model? What could go wrong with a new line?",
            "The model was counted from that very line. "
            "A new line may hold a pair that was never counted, and then its loss is infinite.",
        ),
    ]


def worksheet(lab: Lab) -> str:
    counted, seed = scrap(lab), lab.settings.seed
    text, vocabulary = counted.training, counted.training.vocabulary
    lines = [
        " ".join(token_labels(vocabulary, text.ids[start:stop]))
        for start, stop in zip(text.edges, text.edges[1:], strict=False)
    ]
    asked = questions(counted, seed)
    return document(
        "Worksheet: a language model by hand",
        tag(
            "p",
            f"The text is a scrap of “{lab.source.title}” (seed {seed}). "
            "⟨bos⟩ marks a start, ⟨eos⟩ an end and ␣ a space.",
        ),
        table(["Line", "Tokens"], [(str(at), line) for at, line in enumerate(lines, start=1)]),
        tag("p", f"The vocabulary, in order: {' '.join(map(visible, counted.vocabulary))}"),
        tag("ol", *(tag("li", question.ask) for question in asked), style="questions"),
        tag("h2", f"Answer key (seed {seed})", style="new-page"),
        tag("ol", *(tag("li", question.answer) for question in asked)),
    )
