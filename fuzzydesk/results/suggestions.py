"""Completions and spelling suggestions, from the words of the user's own files."""

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import islice

from fuzzydesk.analysis.tokens import TAG, TOKEN, fold, shown, spelling
from fuzzydesk.arrays import largest
from fuzzydesk.query.lexer import TokenType, tokenize
from fuzzydesk.query.tree import Phrase, Prefix, Word
from fuzzydesk.ranking.corpus import Corpus
from fuzzydesk.ranking.matches import Matches, find_matches
from fuzzydesk.ranking.plan import Plan, Role, make_plan
from fuzzydesk.ranking.speller import MAX_CORRECTED
from fuzzydesk.schema import NAME, TAGS, TEXT, Field


def is_known(corpus: Corpus, word: str) -> bool:
    """Whether a search for it has a literal match."""
    if corpus.speller.files_with(fold(spelling(word))):
        return True
    return len(find_matches(corpus, make_plan(Word(word), corpus.analyser).terms[0]).docs) > 0


def is_fragment(corpus: Corpus, word: str) -> bool:
    """Whether no file has it, but some have a word or name that begins so."""
    if TOKEN.fullmatch(word):
        return not is_known(corpus, word) and bool(completions(corpus, word, limit=1))
    terms = (make_plan(it, corpus.analyser).terms[0] for it in (Word(word), Prefix(word)))
    whole, begun = (len(find_matches(corpus, term).docs) for term in terms)
    return not whole and begun > 0


def missing_words(corpus: Corpus, plan: Plan, matches: list[Matches]) -> list[str]:
    """The wanted words that no file has, as they were typed. A phrase counts word by word."""
    found = []
    for number in plan.wanted:
        term = plan.terms[number]
        if term.role in (Role.WORD, Role.REQUIRED) and not len(matches[number].docs):
            if (typed := term.text.removeprefix("+")) == term.prose or "*" in typed:
                found.append(typed)
            else:
                words = filter(TOKEN.search, term.prose.split())
                found += (word for word in words if not is_known(corpus, word))
    return list(dict.fromkeys(found))


def completions(
    corpus: Corpus, start: str, within: Field | None = None, limit: int = 8
) -> list[str]:
    """The commonest words that begin so, in the text and names or `within` one field."""
    fields: Sequence[Field] = (within, *within.also) if within else (TEXT, NAME)
    counts: Counter[str] = Counter()
    for segment in corpus.snapshot.segments:
        for field in (*fields, TEXT) if within is TAGS else fields:
            if not (inverted := segment.field(field)):
                continue
            dictionary = inverted.dictionary
            words = dictionary.starting_with(fold(spelling(start)))
            if within and field is TEXT:
                words = words[dictionary.marks[words] == ord(TAG)]
            frequencies = inverted.frequencies(words)
            for best in largest(frequencies.astype(float), 2 * limit).tolist():
                counts[shown(dictionary.spellings[words[best]])] += int(frequencies[best])
    longer = (word for word, _ in counts.most_common(3 * limit) if len(word) > len(start))
    language = corpus.snapshot.languages[0]
    ranked = sorted(longer, key=lambda word: corpus.analyser.is_stop_word(fold(word), language))
    return list(islice((it for it in ranked if corpus.speller.files_with(fold(it))), limit))


def corrected(corpus: Corpus, query: str) -> str | None:
    """The query with a likely word for each that no file has; None if there is none."""
    pieces, position, tries = [], 0, 0
    for start, stop in _words_of(query):
        if tries < MAX_CORRECTED and not is_known(corpus, query[start:stop]):
            tries += 1
            if better := corpus.speller.corrections(spelling(query[start:stop])):
                pieces += [query[position:start], better[0].word]
                position = stop
    return "".join([*pieces, query[position:]]) if pieces else None


def _words_of(query: str) -> Iterator[tuple[int, int]]:
    for token in tokenize(query):
        if token.kind is TokenType.TEXT and isinstance(token.value, Word | Phrase):
            found = TOKEN.finditer(query, token.start, token.end)
            yield from (word.span() for word in found if len(word[0]) > 3 and word[0].isalpha())
