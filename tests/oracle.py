"""The interpolated methods again with dictionaries and loops, straight from docs/mathematics.md.

Counting and add-alpha are `lm.plain`'s.
"""

from collections import Counter, defaultdict

import lm
from lm import plain


class Oracle:
    def __init__(self, documents, order, smoothing, markers=True, unknown=True):
        self.order, self.smoothing, self.markers = order, smoothing, markers
        left_out = [plain.EOS] * (not markers) + [plain.UNK] * (not unknown)
        self.vocabulary = [token for token in plain.vocabulary_of(documents) if token not in left_out]
        self.raw = plain.count([self.marked(document) for document in documents], order)
        self.counts = {(*context, token): count for context, row in self.raw.items() for token, count in row.items()}
        if isinstance(smoothing, lm.KneserNey):
            preceders = Counter(gram[1:] for gram in self.counts)
            for gram in self.counts:
                if len(gram) < order and gram[0] != plain.BOS:
                    self.counts[gram] = preceders[gram]
        self.rows = defaultdict(dict)
        for gram, count in self.counts.items():
            if count:
                self.rows[gram[:-1]][gram[-1]] = count

    def marked(self, document):
        tokens = [token if token in self.vocabulary else plain.UNK for token in document]
        return plain.mark(tokens) if self.markers else tokens

    def events(self, document):
        return plain.events(self.marked(document), self.order)

    def discounts(self, order):
        t = Counter(count for gram, count in self.counts.items() if len(gram) == order)
        if t[1] and t[2] and t[3]:
            y = t[1] / (t[1] + 2 * t[2])
            estimate = [k - (k + 1) * y * t[k + 1] / t[k] for k in (1, 2, 3)]
            if all(0 <= d <= k for k, d in enumerate(estimate, 1)):
                return [0, *estimate]
        return [0, 0.5, 1, 1.5]

    def probability(self, context, token):
        if token not in self.vocabulary:
            return 0.0
        size, row, method = len(self.vocabulary), self.rows[context], self.smoothing
        c, total = row.get(token, 0), sum(row.values())
        if isinstance(method, lm.AddAlpha):
            return plain.probability(plain.Model(self.raw, self.vocabulary, self.order, method.alpha), token, context)
        lower = self.probability(context[1:], token) if context else 1 / size
        if not total:
            return lower
        if isinstance(method, lm.JelinekMercer):
            return method.weight * c / total + (1 - method.weight) * lower
        if isinstance(method, lm.WittenBell):
            return (c + len(row) * lower) / (total + len(row))
        if isinstance(method, lm.AbsoluteDiscount):
            return (max(c - method.discount, 0) + method.discount * len(row) * lower) / total
        if isinstance(method, lm.StupidBackoff):
            return c / total if c or not context else method.factor * lower
        d = self.discounts(len(context) + 1)
        reserved = sum(d[min(count, 3)] for count in row.values()) + method.strength
        return (c - d[min(c, 3)] + reserved * lower) / (total + method.strength)
