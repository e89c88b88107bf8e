"""Tells the rare names and technical words of a query, for which any mention is what is wanted."""

from fuzzydesk.analysis import tokens
from fuzzydesk.analysis.variants import Distance
from fuzzydesk.index.snapshot import Snapshot
from fuzzydesk.meaning.encoder import Encoder
from fuzzydesk.ranking.matches import Matches
from fuzzydesk.ranking.plan import Term
from fuzzydesk.schema import TEXT

_LOOKED_AT = 3  # documents


def is_rare(snapshot: Snapshot, encoder: Encoder, term: Term, found: Matches, most: int) -> bool:
    """It is in few documents as typed, and is a name, or a word that the model reads in pieces."""
    docs = found.in_text.docs[found.in_text.distances == Distance.TYPED]
    if not term.pattern or not term.spelling or not 0 < len(docs) <= most:
        return False
    if not encoder.has_token(term.prose.lower()):
        return True
    spans = snapshot.spans(term.pattern, TEXT, docs[:_LOOKED_AT])
    firsts = dict(zip(spans.docs[::-1].tolist(), spans.first[::-1].tolist(), strict=True))
    return all(_is_capitalised(snapshot, doc, first) for doc, first in firsts.items())


def _is_capitalised(snapshot: Snapshot, doc: int, position: int) -> bool:
    text, offset = snapshot.text_of(doc).text_around(position, position + 1)
    spans = tokens.spans(text, position - offset, position - offset + 1)
    return any(text[start].isupper() for start, _ in spans)
