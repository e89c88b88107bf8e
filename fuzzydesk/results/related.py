"""A term's row of the thesaurus as people see it: in words, each with its origin."""

from dataclasses import dataclass
from enum import StrEnum

from fuzzydesk.index.spellings import usual_spelling
from fuzzydesk.ranking.corpus import Corpus
from fuzzydesk.ranking.links import row_of
from fuzzydesk.ranking.overrides import Overrides
from fuzzydesk.ranking.plan import Term


class Origin(StrEnum):
    FILES = "files"
    GENERAL = "general"
    USER = "user"  # who has set or moved the link

    @property
    def label(self) -> str:
        return {"files": "your files", "general": "general knowledge", "user": "you"}[self]


@dataclass(frozen=True, slots=True)
class RelatedWord:
    word: str
    strength: float
    origin: Origin

    @property
    def taught(self) -> bool:
        return self.origin is Origin.USER


def related_words(corpus: Corpus, term: Term, overrides: Overrides) -> list[RelatedWord]:
    assert term.pattern
    own = overrides.of(term.pattern)
    row = row_of(corpus, term, corpus.snapshot.postings_of(term.pattern))
    links, counted, general = (it.as_dict() for it in (own.links(row.merged()), *row))
    spelled = {stem: usual_spelling(corpus.snapshot, stem) for stem in links}
    # A word that the user has linked has a stem in each language, and files have only some.
    used = {overrides.spellings.get(stem) for stem, word in spelled.items() if word}
    found: dict[str, RelatedWord] = {}
    for stem, strength in links.items():
        given = overrides.spellings.get(stem, "")
        if stem in own.fixed or stem in own.steps:
            origin = Origin.USER
        else:
            origin = Origin.GENERAL if general.get(stem, 0) > counted.get(stem, 0) else Origin.FILES
        if text := spelled[stem] or ("" if given in used else given):
            found.setdefault(text, RelatedWord(text, strength, origin))
    return list(found.values())
