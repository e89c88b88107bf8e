"""Plain text in any encoding, and Markdown."""

import re
from collections.abc import Callable, Iterator
from io import BytesIO, TextIOWrapper

import chardet
import chardet.pipeline.language
import webencodings

from fuzzydesk.document import Document, Reason, Section
from fuzzydesk.extract.errors import ExtractionError, NotTextError
from fuzzydesk.extract.source import Source
from fuzzydesk.schema import AUTHOR, TAGS, TITLE

# chardet also guesses each text's language, which nothing here uses, and which takes twenty times
# as long as finding the encoding of a short file. It has no public switch for that.
chardet.pipeline.language._LANG_SCORE_MAX_BYTES = 0

_CONTROL_BYTES = bytes([*range(0x09), *range(0x0E, 0x20)])
_CONTROLS = _CONTROL_BYTES.decode()
# What follows ESC: a colour or cursor movement, a window title or link, or a switch of mode.
_ESCAPE = r"(?:\(B\x1b)?\[[0-?]*[ -/]*[@-~]\x0f?|\]\d+;[^\x00-\x1f]{0,2000}(?:\x07|\x1b\\)|[78=>M]"
# Not text in any encoding. Short runs of NULs are part of UTF-16 and UTF-32, and other control
# characters tell binary data from text, so those count only where they follow a stretch of ASCII.
_NOISE = re.compile(
    rb"[\x00-\x08\x10-\x1f](?:(?<=\x00)\x00{7,}|(?<=\x1b)(?:%b)|(?<=(.)\x08)\1|(?<=_\x08)"
    rb"|(?<=[\t\n\r -~]{4}[^\x00\x1b])[\x01-\x08\x10-\x1a\x1c-\x1f]*)" % _ESCAPE.encode()
)
# Colours, and the overprinting that makes bold and underlined letters, can be inside a word.
_STYLE = re.compile(r"\x1b(?:\(B\x1b)?\[[0-9;:]*[mK]\x0f?|\x08(?<=(.)\x08)\1|_\x08")
_GAP = re.compile(rf"\x1b(?:{_ESCAPE})?|[\x00-\x08\x0e-\x1a\x1c-\x1f]+")
_SMALL_NUMBER = re.compile(rb"\x00[\x01-\x08\x0e-\x1f]{1,3}\x00")  # as binary formats store one
_OWN_LABELS = re.compile("ascii|utf", re.IGNORECASE)  # Python minds a byte-order mark
_START = 4096
SECTION = 2_000_000  # characters
_HEADING = re.compile(r"#{1,6} +(.*)")
_CELL_COMMA = re.compile(r",(?<=\d,)(?=\d)")
_FRONT_MATTER = re.compile(r"(---|\+\+\+)[ \t]*\n(.{,20000}?\n)\1", re.DOTALL)
# A value on the same line, or a list on the lines below.
_FRONT_FIELD = re.compile(
    r"^(title|authors?|tags?|keywords)[ \t]*[:=](.*(?:\n[ \t]*(?:-|[ \t]\S).*)*)", re.M | re.I
)
_MARKDOWN_MARKS = re.compile(r"^#{1,6} +|^```.*|\*\*|`|data:[\w/+]+;base64,[\w+/=]+", re.MULTILINE)


def encoding_of(data: bytes) -> str | None:
    return chardet.detect(data, max_bytes=len(data) + 1, prefer_superset=True)["encoding"]


def is_text(data: bytes) -> bool:
    return encoding_of(_without_noise(data)) is not None


def decode(data: bytes) -> str:
    return "".join(decode_in_pieces(data, -1))


def decode_in_sections(data: bytes, last_cut: Callable[[str], int] | None = None) -> Iterator[str]:
    """One for most files. As one string, a huge text takes four bytes a letter for one emoji.

    `last_cut` says where a section may end, or 0 if nowhere. By default that is between words.
    """
    text, searched = "", 0
    for piece in decode_in_pieces(data, SECTION):
        if len(text) > 2 * searched:  # or a long stretch with no cut would take quadratic time
            if cut := (last_cut or _last_gap)(text):
                yield text[:cut]
                text = text[cut:]
            searched = 0 if cut else len(text)
        text += piece
    yield text


def _last_gap(text: str) -> int:
    return next(filter(None, (text.rfind(gap) + 1 for gap in "\n ,")), len(text))


def decode_in_pieces(data: bytes, size: int) -> Iterator[str]:
    """With all line ends as \\n, and without terminal escapes and control characters."""
    encoding = encoding_of(_without_noise(data))
    if encoding is None:
        raise NotTextError
    stream = TextIOWrapper(BytesIO(data), encoding, "replace")
    while text := stream.read(size) + stream.readline(1000):  # so as not to end inside an escape
        if any(map(text.__contains__, _CONTROLS)):
            text = _GAP.sub(" ", _STYLE.sub("", text))
        yield text


def _without_noise(data: bytes) -> bytes:
    """For chardet only, which takes a text with 1% of control characters for binary data."""
    if not any(map(data.__contains__, _CONTROL_BYTES)):  # far quicker than the pattern
        return data
    if _SMALL_NUMBER.search(data, 0, _START):  # without its NULs, a sparse file could pass for text
        return data

    def padding(found: re.Match[bytes]) -> bytes:
        """Keeps UTF-16 and UTF-32 in step, and gives back the NULs of a neighbouring character."""
        start, end = found.span()
        return (b"\0" if start > 1 and data[start - 2] == 0 else b" ") * ((end - start) % 4)

    rest = _NOISE.sub(padding, data)
    return rest if rest and not rest.isspace() else data


def joined(parts: Iterator[Document]) -> Document:
    """With the fields of the first."""
    document = next(parts)
    document.sections += (section for part in parts for section in part.sections)
    return document


def read_text(source: Source) -> Document:
    data = source.stream.read()
    try:
        return Document(list(map(Section, decode_in_sections(data))))
    except NotTextError:
        # Binary data goes unlisted unless its name promises text, but here text is lost.
        start = data[:_START]
        if len(data) > _START and start.count(0) < _START / 100 and is_text(start):
            detail = "It starts as text, and goes on as binary data."
            raise ExtractionError(Reason.DAMAGED, detail) from None
        raise


def read_table(source: Source) -> Document:
    """A comma between two cells must not look like one inside a number."""
    document = read_text(source)
    first = document.sections[0].text[:2000].partition("\n")[0] if document.sections else ""
    if first.count(",") > max(first.count(";"), first.count("\t")) * 2:
        document.sections = [Section(_with_spaced_cells(it.text)) for it in document.sections]
    return document


def _with_spaced_cells(text: str) -> str:
    pieces = text.split('"')
    pieces[::2] = (_CELL_COMMA.sub(", ", outside) for outside in pieces[::2])
    return '"'.join(pieces)


def read_markdown(source: Source) -> Document:
    return joined(map(parse_markdown, decode_in_sections(source.stream.read())))


def parse_markdown(text: str) -> Document:
    heading = _HEADING.match(text.lstrip())
    title = _MARKDOWN_MARKS.sub("", heading[1]).strip() if heading else ""
    front = _FRONT_MATTER.match(text)
    fields = {TITLE: title}
    for key, value in _FRONT_FIELD.findall(front[2]) if front else ():
        field = {"tit": TITLE, "aut": AUTHOR}.get(key[:3].lower(), TAGS)
        earlier = fields.get(field, "") if field is TAGS else ""
        fields[field] = f"{earlier} {value}".strip().strip("\"'") or fields.get(field, "")
    return Document([Section(_MARKDOWN_MARKS.sub("", text))], fields)


def decode_as(data: bytes, charset: str | None) -> str:
    """For text that names its own encoding, perhaps wrongly."""
    # Labels mean what they mean to a browser: "latin1" and "gb2312" stand for their supersets.
    known = webencodings.lookup(charset) if charset and not _OWN_LABELS.search(charset) else None
    if known and known.name != "replacement":  # their name for those that they refuse
        charset = known.codec_info.name
    try:
        return data.decode(charset or "ascii")
    except (LookupError, ValueError):
        return decode(data)
