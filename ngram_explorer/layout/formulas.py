"""The formulas that pages keep one click away, in Markdown."""

import inspect
from collections.abc import Callable

from lm import plain
from ngram_explorer.state.methods import METHODS


def _python(*functions: Callable[..., object]) -> str:
    code = "\n".join(map(inspect.getsource, functions))
    return f"\n**In Python**, from `lm/plain.py`:\n\n```python\n{code}```\n"


COUNTING_CODE = _python(plain.count, plain.probability)
SAMPLING_CODE = _python(plain.draw, plain.generate)
SCORING_CODE = _python(plain.loss)
_METHOD_ROWS = "\n".join(f"| {each.title} | ${'$ | $'.join(each.terms)}$ |" for each in METHODS.values())

TERMS = """
A **token** is a character, a word or a subword. A model of **order** n looks at the last n − 1 of them. Its **loss**
on a text is its average surprise at each token, in **nats** (natural logs) or **bits** (base 2); as a **perplexity**,
it is how many equally likely tokens it might as well be choosing from. **Held-out** text was set aside before counting.
"""
ADD_ALPHA = r"""
**The model, under add-alpha.** With $c$ the count of the pair, $C$ the context's total and $V$ the vocabulary's size:

$$P(w \mid h) = \dfrac{c + \alpha}{C + \alpha V}$$

$\alpha = 0$ is maximum likelihood. The context $h$ is the last (order − 1) tokens.
"""
TEMPERATURE = r"""
**The draw.** Temperature $T$ reshapes a row just before drawing from it:

$$q(w) = P(w \mid h)^{1/T} \big/ \textstyle\sum_v P(v \mid h)^{1/T}$$

$T = 0$ takes the likeliest token, and the first in the vocabulary if several tie. Top-k then keeps the $k$ likeliest
tokens, and top-p the fewest that reach a total of $p$. Entropy is $-\sum_w q(w) \ln q(w)$.
"""
LEARNING = r"""
**The learned table** keeps a logit $z$ for every pair, and $p = \mathrm{softmax}(z) = e^{z} \big/ \sum e^{z}$ along
each row. Its loss, with $\alpha$ made-up counts in every cell, is least at add-alpha's table $q$. The loss's
**gradient** is $p - q$, and each step moves $z$ a little way against it.

**The network** looks up a short list of numbers, an **embedding**, for each token of the context, and joins them
into $x$. One hidden layer turns $x$ into logits. Each step nudges all its numbers to suit a small batch of the text,
and **weight decay** pulls them towards zero.

**The mixture** is $(1 - \lambda) P_{\text{Kneser-Ney}} + \lambda P_{\text{network}}$, with $\lambda$ fitted on
validation.
"""
LOSS = r"""
**The loss** is the mean surprisal of all $N$ tokens of a text, ⟨eos⟩ included, each after its real context:

$$L = -\dfrac{1}{N} \sum_{i=1}^{N} \ln P(w_i \mid h_i) \qquad \text{perplexity} = e^{L}$$

One event with probability 0 makes it infinite. Losses under different units or vocabularies cannot be compared.
"""
SUBWORDS = """
**Byte-pair tokens.** Start with the text's bytes. Count every pair of neighbours, merge the commonest into a new
token, and repeat. A merge stays inside one word, with the space before it. New text is cut by applying the same
merges in the same order, so a word that was never seen simply takes more tokens.
"""
RULER = r"""
**Bits per character** is $-\sum \log_2 P$ over all of a text's events, divided by its number of characters. It is how
briefly the model could write the text down, whatever its tokens are.

Every model pays for one more event after each document: its end. A transformer may say so with its end-of-text
token or, if no document has a line break in it, by starting a new line. A character model pays 20.1 more bits after
⟨unk⟩, to say which character it was. Unigram and bigram count characters, under tuned add-alpha. The network reads
characters too.
"""
INTERVALS = """
**Intervals** are 95% percentile intervals from 1,000 resamples of whole documents (blocks, for a stream).
They show the luck of the held-out sample, not that of the training sample.
"""
RECURRENCE = r"""
Every method is one formula, with $h'$ the context without its oldest token, ending in $1/V$:

$$P(w \mid h) = \dfrac{\text{kept} + \text{reserved} \cdot P(w \mid h')}{\text{total}}$$

| Method | kept | reserved | total |
|---|---|---|---|
METHOD_ROWS

$c$ is the pair's count, $C$ the context's total and $T$ its number of distinct followers. Add-alpha goes straight
to $1/V$. Below the top order, Kneser-Ney counts the distinct tokens seen before an n-gram.
Its strength $\theta$ is 0 in KenLM.
""".replace("METHOD_ROWS", _METHOD_ROWS)
CONTEXTS = r"""
A model of order $n$ remembers $n - 1$ tokens, so a full table has $V^{n-1}$ rows. A text of $N$ tokens can fill
at most $N$ of them. A stretch is **copied** if it is a whole training document, or at least 20 characters, 6 words
(punctuation aside) or 5 space-separated tokens that stand together in one.
"""
TRUTH = r"""
For a population $p$ and a fitted model $q$, the expected loss is exactly

$$-\sum_j p_j \ln q_j = \underbrace{-\sum_j p_j \ln p_j}_{\text{entropy}}
+ \underbrace{\sum_j p_j \ln (p_j / q_j)}_{\text{KL divergence}}$$

The fit is $q_j = (n_j + \alpha) / (N + \alpha K)$. The distance between two distributions is
$\frac12 \sum_j |p_j - q_j|$. A frequency in $m$ draws has standard error $\sqrt{q_j (1 - q_j) / m}$.
For a chain, each row is weighted by the long-run share of time that the population spends in its state.
"""
SPLIT = """
Documents are dealt at random to **training**, which is counted, **validation**, which the pages call held-out and
use to choose settings, and **test**, which stays hidden until you ask. A stream is cut into contiguous blocks.

The vocabulary is the training tokens, plus ⟨eos⟩ and ⟨unk⟩ if they are on. The unknown-token rate is the share of a
part's tokens that are outside it. Zipf's law, count ∝ 1 / rank, is a straight line on the rank-frequency plot.
"""
GUESS = r"""
Both sides guess one token, and a guess that is exactly right scores one point. The model guesses the $w$ with the
largest $P(w \mid h)$, never ⟨unk⟩. The places are drawn at random from held-out text.
"""
ATTRIBUTION = r"""
One model is fitted to each author, over one shared vocabulary. A token's evidence for author A against B is

$$\ln P_A(w \mid h) - \ln P_B(w \mid h)$$

The text goes to the author with the largest sum of logs, so all authors are taken as equally likely beforehand.
The true author need not be among them.
"""
