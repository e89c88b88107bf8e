"""A term's row of the thesaurus, for ranking and for showing alike."""

from typing import NamedTuple

from fuzzydesk.analysis.tokens import fold
from fuzzydesk.index.counting import Postings
from fuzzydesk.ranking.corpus import Corpus
from fuzzydesk.ranking.plan import Term
from fuzzydesk.thesaurus.correlation import Links
from fuzzydesk.thesaurus.general import general_links, vetted


class Row(NamedTuple):
    """Before the user's corrections."""

    counted: Links
    general: Links

    def merged(self) -> Links:
        """A word that is in both has the greater strength."""
        if not len(self.general.stems):
            return self.counted
        strengths = self.counted.as_dict()
        for stem, strength in self.general.as_dict().items():
            strengths[stem] = max(strength, strengths.get(stem, 0))
        return Links.of(strengths)


def row_of(corpus: Corpus, term: Term, in_text: Postings, with_general: bool = True) -> Row:
    assert term.pattern
    counted = corpus.thesaurus.links(term.pattern, in_text) if len(in_text.docs) else Links.none()
    if not term.spelling or not (space := corpus.space()) or not len(space.words.stems):
        return Row(counted, Links.none())
    word = fold(term.spelling)
    if (stored := space.stored_word(word)) is not None:
        counted = vetted(counted, space.words, stored)
    if not with_general or not space.encoder.knows(word):
        return Row(counted, Links.none())
    vector = space.encoder.word(word)
    return Row(
        counted, general_links(space.words, vector, corpus.thesaurus.own_stems(term.pattern))
    )
