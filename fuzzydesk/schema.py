"""What the index holds of a document: its fields, and the sidecars that are kept beside them.

Storing, screening, inverting, matching and Whoosh's own schema all follow from these declarations.
After a change here, an index is analysed again from its stored text.
"""

from dataclasses import dataclass
from enum import StrEnum


class Placement(StrEnum):
    HEADER = "header"  # before the body
    FOOTER = "footer"  # after it, unless the body has it already; kept out of the thesaurus


@dataclass(frozen=True, eq=False)
class Field:
    """A short value that an extractor puts into `Document.fields`. It is stored and inverted."""

    name: str  # also in breakdowns, as in "in the title"
    # In a query, `prefix:word` keeps only the documents with the word in this field.
    prefix: str = ""
    label: str = ""  # the query builder's name for that
    # The least degree that a plain word gets for being in this field. It rises to 1 as the query
    # covers the whole value. At 0, plain words are not looked up here.
    prominence: float = 0.0
    # Where the value is also copied into `TEXT`, as by Elasticsearch's `copy_to`. Its words then
    # count, and are shown, like those of the body. No phrase runs from one value into the next.
    in_text: Placement | None = None
    # A file's name: it is cut at humps and digits too, any piece of it matches, and its extension
    # has little prominence.
    is_name: bool = False
    also: tuple["Field", ...] = ()  # the prefix searches these too


TEXT = Field("text")  # the body, and the fields that are copied into it
NAME = Field(
    "name", prefix="name", label="File name", prominence=0.6, is_name=True
)  # taken from the path
TITLE = Field("title", prefix="title", label="Title", prominence=0.6)
SUBJECT = Field("subject", prefix="subject", label="Subject", in_text=Placement.HEADER)
SENDER = Field("sender", prefix="from", label="From", in_text=Placement.HEADER)
RECIPIENTS = Field("recipients", prefix="to", label="To", in_text=Placement.HEADER)
REPLY_TO = Field("reply_to", in_text=Placement.FOOTER)
MAILING_LIST = Field("mailing_list", in_text=Placement.FOOTER)
AUTHOR = Field("author", prefix="author", label="Author", in_text=Placement.FOOTER, also=(SENDER,))
# Keywords and labels. Its prefix also finds `#tags` in the text.
TAGS = Field("tags", prefix="tag", label="Tag", in_text=Placement.FOOTER)

FIELDS = tuple(value for value in list(globals().values()) if isinstance(value, Field))
SHORT_FIELDS = tuple(field for field in FIELDS if field is not TEXT)
PROMINENT_FIELDS = tuple(field for field in FIELDS if field.prominence)
HEADER_FIELDS = tuple(field for field in FIELDS if field.in_text is Placement.HEADER)
FOOTER_FIELDS = tuple(field for field in FIELDS if field.in_text is Placement.FOOTER)
BY_PREFIX = {field.prefix: field for field in FIELDS if field.prefix}

# A sidecar's name ends with its version. Raise that when its arrays change their meaning.
TERM_VECTORS = "term_vectors.2"  # one for each segment
CORRELATIONS = "correlations.2"  # one for the whole index
CHUNK_VECTORS = "chunk_vectors.1"  # this and the next: for segments, while meaning is on
WORD_VECTORS = "word_vectors.1"
VECTOR_SIDECARS = (CHUNK_VECTORS, WORD_VECTORS)
SIDECARS = (TERM_VECTORS, CORRELATIONS, *VECTOR_SIDECARS)
