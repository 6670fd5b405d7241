"""A pencil-and-paper worksheet on a scrap of the current corpus, and its answer key."""

from dataclasses import dataclass
from itertools import pairwise
from operator import itemgetter

import numpy as np

import lm
from lm.decoding import cumulative_edges, temper
from lm.errors import InputError
from lm.ngram.explaining import explain
from lm.ngram.transitions import frequent_contexts
from lm.seeds import generator
from ngram_explorer.exports.rendering import render
from ngram_explorer.labels import context_label, from_log, number, quantity, token_labels, visible
from ngram_explorer.results.experiment import Experiment
from ngram_explorer.storage import corpora

_TRIES = 30


@dataclass(frozen=True)
class Question:
    ask: str
    answer: str


def _scrap(experiment: Experiment, random: np.random.Generator) -> lm.NgramModel:
    """An unsmoothed bigram model of a few lowercased lines, short enough to count by hand."""
    learned, documents = experiment.data.vocab.tokeniser, experiment.data.training.documents
    unit = "word" if learned.unit == "subword" else learned.unit  # a few lines have no merges to speak of
    tokeniser = lm.Tokeniser(unit, True, learned.alphabet)
    lines, room = [], 24 if tokeniser.rules.keeps_spaces else 30
    drawn = random.choice(len(documents), min(len(documents), 30), replace=False).tolist()
    candidates = [tokeniser.tokens(documents[index][:400]) for index in drawn]
    # Whole documents if some are short enough, and otherwise their openings.
    for tokens in [each for each in candidates if len(each) <= room] or [each[: room // 2] for each in candidates]:
        if 0 < len(tokens) <= room:
            lines.append(("" if tokeniser.rules.keeps_spaces else " ").join(tokens))
            room -= len(tokens)
    if not lines:
        raise InputError("There is too little text for a worksheet.")
    return lm.fit(lines, tokeniser.unit, 2, lm.AddAlpha(0), unknown=False)


def _best_row(model: lm.NgramModel) -> tuple[int, tuple[int, ...]]:
    """The context whose followers have the most different counts, and how many different ones."""
    vocab = model.vocab
    contexts = [each for each in frequent_contexts(model.counted, 2, 8) if each != (vocab.bos,)]
    rows = model.counted.table(contexts, range(vocab.size)).tolist()
    return max(((len(set(row) - {0}), context) for row, context in zip(rows, contexts, strict=True)), key=itemgetter(0))


def scrap(experiment: Experiment) -> lm.NgramModel:
    """If possible, one with an uneven row, since temperature leaves an even one as it is."""
    random = generator(experiment.settings.draw.seed)
    for _ in range(_TRIES):
        model = _scrap(experiment, random)
        if _best_row(model)[0] > 1:
            break
    return model


def questions(model: lm.NgramModel, seed: int) -> list[Question]:
    vocab, smoothed = model.vocab, model.using(smoothing=lm.AddAlpha(1))
    _, context = _best_row(model)
    after, size = context_label(vocab, context), vocab.size
    labels, counts = token_labels(vocab, range(size)), model.counted.row(context)
    raw, row = model.row(context), smoothed.row(context)
    common, rare, total = int(counts.argmax()), int(counts.argmin()), int(counts.sum())
    followers = [token for token in range(size) if counts[token]]

    def listing(values: list[str]) -> str:
        return "; ".join(f"“{labels[token]}” {value}" for token, value in zip(followers, values, strict=True)) + "."

    def add_one(token: int) -> str:
        working = explain(smoothed, context, token)[0]
        return (
            f"P({labels[token]} | {after}) = ({working.count} + 1) / "
            f"({working.context_total} + {size}) = {number(working.probability)}"
        )

    drawn = model.generate(seed, prompt=vocab[context[0]], max_tokens=1)
    low, high = cumulative_edges(raw)[drawn.ids[0] : drawn.ids[0] + 2]
    shortest = min(model.training.documents, key=len)
    score = model.score([shortest])
    product = " × ".join(number(score.event(index).probability) for index in range(score.text.event_count))
    line = model.training.documents.index(shortest) + 1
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
            f"{product} = {from_log(score.log_probability)}. "
            f"The logs sum to {number(score.log_probability, 4)}, so the loss "
            f"over {quantity(score.text.event_count, 'event')} is {number(score.loss, 4)}.",
        ),
        Question(
            "Why is that loss not a fair test of the model? What could go wrong with a new line?",
            "The model was counted from that very line. "
            "A new line may hold a pair that was never counted, and then its loss is infinite.",
        ),
    ]


def worksheet(experiment: Experiment) -> str:
    return _sheet(experiment, "Worksheet", has_answers=False)


def answer_key(experiment: Experiment) -> str:
    return _sheet(experiment, "Answer key", has_answers=True)


def _sheet(experiment: Experiment, kind: str, has_answers: bool) -> str:
    model, settings = scrap(experiment), experiment.settings
    text = model.training
    lines = [" ".join(token_labels(text.vocab, text.ids[start:stop])) for start, stop in pairwise(text.edges)]
    return render(
        "worksheet.html",
        title=f"{kind}: a language model by hand",
        has_answers=has_answers,
        corpus=corpora.source(settings.texts.corpus).title,
        seed=settings.draw.seed,
        lines=list(enumerate(lines, start=1)),
        vocabulary=list(map(visible, model.vocabulary)),
        questions=questions(model, settings.draw.seed),
    )
