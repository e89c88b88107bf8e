"""Both models in plain Python, one number at a time, written from `docs/ranking.md`.

It covers single words in short files whose names hold none of them.
"""

import math
from collections import Counter
from statistics import median


def algebraic_sum(values):
    return 1 - math.prod(1 - value for value in values)


def textbook_scores(texts, components):
    docs = [set(text.split()) for text in texts]

    def correlation(one, other):
        either = sum(one in doc or other in doc for doc in docs)
        return sum(one in doc and other in doc for doc in docs) / either

    def factor(doc, word, negated):
        value = algebraic_sum(correlation(word, other) for other in doc)
        return 1 - value if negated else value

    return [
        algebraic_sum(math.prod(factor(doc, w, neg) for w, neg, _ in part) for part in components)
        for doc in docs
    ]


class Default:
    """A component is a list of (word, negated, repeats)."""

    def __init__(self, texts):
        self.words = [text.split() for text in texts]
        self.docs = range(len(texts))
        mean = sum(map(len, self.words)) / len(texts)
        self.half = [2.2 * (0.25 + 0.75 * len(words) / mean) for words in self.words]
        self.counts = [Counter(words) for words in self.words]
        self.doc_freqs = Counter(word for counts in self.counts for word in counts)

    def presence(self, word, doc):
        return self.counts[doc][word] / (self.counts[doc][word] + self.half[doc])

    def rarity(self, word):
        doc_freqs = max(self.doc_freqs[word], 1)
        return math.log(1 + (len(self.docs) - doc_freqs + 0.5) / (doc_freqs + 0.5))

    def importance(self, word):
        counts = [min(counts[word], 4) for counts in self.counts if counts[word]]
        return self.rarity(word) * (sum(counts) + 10) / (len(counts) + 5)

    def correlation(self, one, other):
        u, v = (
            [self.presence(word, doc) / len(self.counts[doc]) ** 0.25 for doc in self.docs]
            for word in (one, other)
        )
        components = [a * b for a, b in zip(u, v, strict=True) if a and b]
        dot, n = sum(components), len(components)
        if one == other or n < 2:
            return 0
        jaccard = (dot - sum(u) * sum(v) / len(u)) / (sum(a * a for a in u + v) - dot)
        return strength if (strength := jaccard * (n - 1) / (n + 1)) > 0.02 else 0

    def scores(self, components):
        terms = {word for part in components for word, _, _ in part}
        self.links = {t: {k: self.correlation(t, k) for k in self.doc_freqs} for t in terms}
        self.context = {}
        self.context = self.find_context(components)
        return [self.score(components, doc) for doc in self.docs]

    def score(self, components, doc):
        return algebraic_sum(math.prod(self.factors(part, doc)) for part in components)

    def related(self, word, doc, with_context):
        sources = [(k, 0.7 * c) for k, c in self.links[word].items()]
        sources += self.context.get(word, {}).items() if with_context else []
        return 0.45 * algebraic_sum(strength * self.presence(k, doc) for k, strength in sources)

    def factors(self, component, doc):
        weights = {w: self.importance(w) * times for w, negated, times in component if not negated}
        for word, negated, _ in component:
            present = self.presence(word, doc)
            if negated:
                yield 0 if present else 1 - self.related(word, doc, False)
                continue
            least = 0.45 / len(weights)
            opening = 0.6 * (word in self.words[doc][:15])
            prominent = algebraic_sum([present, opening])
            direct = least + (1 - least) * prominent if present else 0
            floor = 0.15 if len(weights) > 1 else 0
            base = algebraic_sum([floor, direct, self.related(word, doc, True)])
            yield base ** (weights[word] / max(weights.values()))

    def has_evidence(self, components, doc):
        return any(
            math.prod(self.factors(part, doc))
            and any(
                self.presence(word, doc) or self.related(word, doc, False)
                for word, negated, _ in part
                if not negated
            )
            for part in components
        )

    def find_context(self, components):
        terms = len({word for part in components for word, negated, _ in part if not negated})
        scores = {doc: self.score(components, doc) for doc in self.docs}
        standing = {doc: score for doc, score in scores.items() if score}
        if terms > 1 and standing:
            middle = median(map(math.log, standing.values()))
            standing = {doc: math.log(score) - middle for doc, score in standing.items()}
        best = [doc for doc, s in standing.items() if s > 0 and self.has_evidence(components, doc)]
        totals, shared_by = Counter(), {}
        for doc in best:
            say = math.exp(5 * (standing[doc] / max(map(standing.get, best)) - 1))
            keys = [word for word in self.counts[doc] if self.doc_freqs[word] > 1]
            vector = {word: self.presence(word, doc) * self.rarity(word) for word in keys}
            for word, value in vector.items():
                totals[word] += say * value / math.hypot(*vector.values())
                shared_by.setdefault(word, []).append(doc)
        totals = {word: total for word, total in totals.items() if len(shared_by[word]) > 1}
        found = {}
        for part in components:
            wanted = [word for word, negated, _ in part if not negated and self.doc_freqs[word]]
            for word, total in totals.items():
                if any(self.counts[doc][term] for doc in shared_by[word] for term in wanted):
                    strength = min(0.9, 6 * total / sum(totals.values()))
                    for term in set(wanted) - {word}:
                        found.setdefault(term, {})[word] = strength
        return found
