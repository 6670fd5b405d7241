"""Count, smooth, sample and score n-gram language models. docs/api.md is the guide.

Read the modules in the order that the work happens:
reading, splitting, tokens, vocabulary, text, levels, counting, counts,
evidence, smoothing, recurrence, model, sampling, scoring.
"""

from lm.decoding import Decoding
from lm.errors import InputError
from lm.ngram.arpa import write_arpa
from lm.ngram.model import Model, fit
from lm.ngram.smoothing import (
    AbsoluteDiscount,
    AddAlpha,
    JelinekMercer,
    KneserNey,
    Smoothing,
    StupidBackoff,
    WittenBell,
)
from lm.ngram.tuning import tune
from lm.reading import read_documents
from lm.sampling import Sample
from lm.scoring import Score
from lm.text.dataset import Dataset
from lm.text.splitting import Split, split
from lm.text.tokens import SIMPLE_ALPHABET, Tokeniser
from lm.text.vocabulary import BOS, EOS, UNK
from lm.uncertainty import difference, loss_interval

__all__ = [
    "BOS",
    "EOS",
    "SIMPLE_ALPHABET",
    "UNK",
    "AbsoluteDiscount",
    "AddAlpha",
    "Dataset",
    "Decoding",
    "InputError",
    "JelinekMercer",
    "KneserNey",
    "Model",
    "Sample",
    "Score",
    "Smoothing",
    "Split",
    "StupidBackoff",
    "Tokeniser",
    "WittenBell",
    "difference",
    "fit",
    "loss_interval",
    "read_documents",
    "split",
    "tune",
    "write_arpa",
]
