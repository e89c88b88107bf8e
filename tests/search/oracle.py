"""Both models in plain Python, one number at a time, written from `docs/ranking.md`.

It shares no code and no constant with the product. Words must be their own stems. It leaves out
phrases, marks, and runs of words that files share.
"""

import math
from collections import Counter, defaultdict
from statistics import mean, median
from typing import NamedTuple

STOP_WORDS = {"the", "of", "and"}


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


class File:
    def __init__(self, name, text, title=""):
        self.name, self.text, self.title = name, text, title
        stem, self.extension = name.rsplit(".", 1)
        self.headings = [stem.split(), title.split()]
        self.opening = text.split()[:15]
        self.tf = Counter(text.split())
        self.distinct = [word for word in self.tf if word not in STOP_WORDS]
        self.length = sum(self.tf[word] for word in self.distinct)
        self.words = {*self.tf, *stem.split(), *title.split(), self.extension}

    def support(self, tf):
        return min(1, 500 * tf / self.length)


class Term(NamedTuple):
    text: str  # `word`, `+word` or `ext:pdf`
    negated: bool = False
    repeats: int = 1

    @property
    def word(self):
        return self.text.removeprefix("+")

    @property
    def is_filter(self):
        return self.text.startswith("ext:")

    @property
    def is_plain(self):
        return self.text == self.word and not self.is_filter and self.text not in STOP_WORDS

    def is_in(self, file):
        return self.text == f"ext:{file.extension}" if self.is_filter else self.word in file.words


class Factor(NamedTuple):
    membership: float
    weight: float
    evidence: dict
    via: dict  # all words, strongest first


class Folder:
    """What does not depend on the query.

    `reached` names the limits that made a difference, and `margins` how close each cut came to a
    tie, which the product's float32 could break the other way.
    """

    def __init__(self, files, hashes):
        """`hashes` has a number from 0 to 1 for each file, by which samples are chosen."""
        self.files, self.hashes, self.reached, self.margins = files, hashes, set(), {}
        self.n = sum(bool(file.tf) for file in files)
        self.df = Counter(word for file in files for word in file.tf)
        lengths = [file.length for file in files if file.length]
        longest = 20 * median(lengths)
        average = mean(self.capped("length", length, longest) for length in lengths)
        self.w, self.u, self.vectors, self._links = {}, defaultdict(dict), {}, {}
        for file in files:
            k = 2.2 * (0.25 + 0.75 * file.length / average)
            self.w[file] = w = {word: tf / (tf + k) for word, tf in file.tf.items()}
            for word in file.distinct:
                self.u[word][file] = w[word] / len(file.distinct) ** 0.25
            shared = {it: w[it] * self.idf(self.df[it]) for it in file.distinct if self.df[it] > 1}
            self.vectors[file] = self.strongest("term vector", shared, 64)

    def capped(self, limit, value, most):
        if value > most:
            self.reached.add(limit)
        return min(value, most)

    def exceeds(self, limit, value, least):
        if value <= least:
            self.reached.add(limit)
        self.margins[limit] = min(self.margins.get(limit, 1), abs(value / least - 1))
        return value > least

    def strongest(self, limit, values, count):
        order = sorted(values, key=values.get, reverse=True)
        if len(order) > count:
            self.exceeds(limit, values[order[count]], values[order[count - 1]])
        return {key: values[key] for key in order[:count]}

    def idf(self, n):
        return math.log(1 + (self.n - n + 0.5) / (n + 0.5))

    def importance(self, word):
        tfs = [self.capped("burstiness", it.tf[word], 4) for it in self.files if word in it.tf]
        burstiness = (sum(tfs) + 5 * 2) / (len(tfs) + 5)
        return self.idf(max(1, sum(word in file.words for file in self.files))) * burstiness

    def links(self, word):
        if word not in self._links:
            dots, supports, links, own = Counter(), Counter(), {}, self.u[word]
            sample = {file: u for file, u in own.items() if self.hashes[file] < 200 / len(own)}
            if len(sample) < len(own):
                self.reached.add("sample")
            for file, u in sample.items():
                support = file.support(file.tf[word])
                if support < 1:
                    self.reached.add("support of a link")
                for other in self.vectors[file].keys() - {word}:
                    dots[other] += u * self.u[other][file]
                    supports[other] += support
            for other in dots:
                dot = dots[other] * sum(own.values()) / sum(sample.values())
                ours, theirs, n = own.values(), self.u[other].values(), supports[other]
                chance = sum(ours) * sum(theirs) / self.n
                squares = sum(u * u for u in (*ours, *theirs))
                strength = (dot - chance) / (squares - dot) * (n - 1) / (n + 1)
                least = 0.03 + 0.5 / n**2
                if n > 1 and strength > 0 and self.exceeds("weakest link", strength, least):
                    links[other] = strength
            self._links[word] = self.strongest("links", links, 30)
        return self._links[word]


class Search:
    """A query's components are lists of terms."""

    def __init__(self, folder, components):
        self.folder, self.components = folder, components
        self.wanted = [self._wanted(part) for part in components]
        self.terms = {it for part in components for it in part if not it.negated}
        self.words = {term.word for term in self.terms}
        self.weights = [self._weights(wanted) for wanted in self.wanted]
        self.context = {}
        self._score()
        self.context = self._feedback()
        self._score()
        share = min(0.22, 1.1 / math.sqrt(folder.n)) if folder.n < 120 else 0.1
        self.cut_off = share * folder.capped("best grade", max(self.grades.values()), 0.7)
        self.listed = [
            file
            for file, grade in self.grades.items()
            if self.is_literal(file) or (grade and folder.exceeds("cut-off", grade, self.cut_off))
        ]

    @staticmethod
    def _wanted(component):
        """The m terms."""
        terms = [term for term in component if not term.negated and not term.is_filter]
        return [term for term in terms if term.text not in STOP_WORDS] or terms

    def _weights(self, wanted):
        products = {term: self.folder.importance(term.word) * term.repeats for term in wanted}
        return {term: product / max(products.values()) for term, product in products.items()}

    def _score(self):
        self.factors, self.scores, self.grades = {}, {}, {}
        for file in self.folder.files:
            self.factors[file] = parts = [
                {term: self._factor(file, term, weights) for term in component}
                for component, weights in zip(self.components, self.weights, strict=True)
            ]
            products = (math.prod(it.membership for it in part.values()) for part in parts)
            self.scores[file] = algebraic_sum(products)
            self.grades[file] = max(map(self._grade, parts, self.weights), default=0)

    def _factor(self, file, term, weights):
        present, m = term.is_in(file), len(weights)
        evidence, via = self._through_other_words(file, term)
        if term.is_filter or term.negated:
            evidence |= {"word": 1} if present else {}
            total = algebraic_sum(evidence.values())
            return Factor(1 - total if term.negated else total, 1, evidence, via)
        if present:
            w = self.folder.w[file].get(term.word, 0)
            strength = algebraic_sum([w, self._prominence(file, term.word)])
            evidence["word"] = 0.45 / m + (1 - 0.45 / m) * strength
        if term not in weights or (m > 1 and (present or term.text == term.word)):
            evidence["floor"] = 0.15
        weight = weights.get(term, 0.01)
        return Factor(algebraic_sum(evidence.values()) ** weight, weight, evidence, via)

    def _prominence(self, file, word):
        if word in file.tf and word not in file.opening:
            self.folder.reached.add("opening")
        found = [0.6 * (word in file.opening), 0.1 * (word == file.extension)]
        for heading in file.headings:
            if word in heading:
                coverage = sum(it in self.words for it in heading) / len(heading)
                found.append(0.6 + 0.4 * coverage**2)
        return max(found)

    def _through_other_words(self, file, term):
        """`0.45 · r`, shared out by source and by word."""
        if not term.is_plain:
            return {}, {}
        w, links = self.folder.w[file], self.folder.links(term.word)
        context = {} if term.negated else self.context.get(term.word, {})
        parts = [("related", k, 0.7 * c * w[k]) for k, c in links.items() if k in w]
        parts += [("context", k, v * w[k]) for k, v in context.items() if k in w]
        r = algebraic_sum(x for _, _, x in parts)
        sources, via = {}, {}
        for source, word, x in parts:
            share = 1 - (1 - 0.45 * r) ** (math.log(1 - x) / math.log(1 - r))
            sources[source] = algebraic_sum([sources.get(source, 0), share])
            via[word] = algebraic_sum([via.get(word, 0), share])
        return sources, dict(sorted(via.items(), key=lambda item: -item[1]))

    @staticmethod
    def _grade(factors, weights):
        if not any(factors[term].evidence.keys() - {"floor"} for term in weights):
            return 0
        floor = 0.15 * (len(weights) > 1)
        middle = math.prod(factors[it].membership for it in weights) ** (1 / sum(weights.values()))
        others = math.prod(it.membership for term, it in factors.items() if term not in weights)
        return max(0, middle - floor) / (1 - floor) * others

    def _feedback(self):
        folder = self.folder
        merits = {file: score for file, score in self.scores.items() if score}
        asked = {it.text for it in self.terms if not it.is_filter} - STOP_WORDS
        # Only these get a context. Only they count for support and in step 4: a `+word` does not.
        words = {it.word for it in self.terms if it.is_plain and folder.df[it.word]}
        if not words:
            return {}
        if len(asked) > 1 and merits:
            middle = median(map(math.log, merits.values()))
            merits = {file: math.log(score) - middle for file, score in merits.items()}
        merits = {file: s for file, s in merits.items() if s > 0 and self.grades[file]}
        best = folder.strongest("feedback files", merits, 20)
        totals, supports, holders = Counter(), Counter(), defaultdict(list)
        for file, merit in best.items():
            if not (vector := folder.vectors[file]):
                continue
            support = file.support(max(1, sum(file.tf[word] for word in words)))
            if support < 1:
                folder.reached.add("support in feedback")
            weight = math.exp(5 * (merit / max(best.values()) - 1)) * support
            length = math.hypot(*vector.values())
            for word, value in vector.items():
                totals[word] += weight * value / length
                supports[word] += support
                holders[word].append(file)
        # This also leaves nothing of fewer than two files.
        totals = {word: total for word, total in totals.items() if supports[word] > 1}
        totals = folder.strongest("feedback words", totals, 30)
        context = defaultdict(dict)
        for word, total in totals.items():
            v = folder.capped("context", 6 * total / sum(totals.values()), 0.9)
            for wanted in self.wanted:
                own = {term.text for term in wanted} & words
                if any(own & file.words for file in holders[word]):
                    for term in own - {word}:
                        context[term][word] = v
        return context

    def is_literal(self, file):
        return any(all(it.is_in(file) != it.negated for it in part) for part in self.components)
