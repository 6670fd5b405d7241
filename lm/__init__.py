"""Count, smooth, sample and score n-gram language models. docs/api.md is the guide.

Read plain.py first: it is the whole idea on one page. Then, in the order that the work happens:
reading/ (files to documents), text/ (documents to token ids), ngram/ (ids to probabilities), and
model.py, sampling.py and scoring.py, which serve every kind of model. neural/ learns instead of counting.
"""

from lm.decoding import Decoding
from lm.errors import InputError
from lm.mixture import Mixture, mix
from lm.model import Model
from lm.neural.model import LearnedModel
from lm.neural.pretrained import Pretrained, pretrained
from lm.neural.recipe import Recipe
from lm.neural.training import learn
from lm.neural.weights import DivergenceError
from lm.ngram.arpa import write_arpa
from lm.ngram.model import NgramModel, fit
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
    "DivergenceError",
    "InputError",
    "JelinekMercer",
    "KneserNey",
    "LearnedModel",
    "Mixture",
    "Model",
    "NgramModel",
    "Pretrained",
    "Recipe",
    "Sample",
    "Score",
    "Smoothing",
    "Split",
    "StupidBackoff",
    "Tokeniser",
    "WittenBell",
    "difference",
    "fit",
    "learn",
    "loss_interval",
    "mix",
    "pretrained",
    "read_documents",
    "split",
    "tune",
    "write_arpa",
]
