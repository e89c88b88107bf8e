"""MBOX files, a message at a time. The standard `mailbox` would open them for writing."""

import re
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from io import SEEK_CUR, BytesIO
from typing import IO

from xxhash import xxh3_64, xxh3_64_intdigest

from fuzzydesk.document import Bookmark, Document, Earlier
from fuzzydesk.extract.limits import MAX_LOADED, too_large
from fuzzydesk.extract.mail import decoded_words
from fuzzydesk.extract.messages import message_name
from fuzzydesk.extract.source import Member, Parts, Source

BLOCK = 16 << 20
_BLOCKS_IN_A_HURRY = 8
# Not all programs quote a line of text that starts with "From ". So a separator either has its
# usual form, or a message's header comes after it.
_USUAL = rb"\S+ +[A-Z][a-z]{2} [A-Z][a-z]{2} +\d\d? +\d\d?:\d\d\S*(?: [-+\w]+){1,3} *\r?\n"
_HEADER = (
    rb"(?i:>From |(?:x-[\w-]+|[\w-]*-(?:id|to|path|version|type|signature|results|seal)"
    rb"|received|from|to|date|subject|status|sender):)"
)
_SEPARATOR = re.compile(
    rb"(?:\xef\xbb\xbf)?From (?:%b|(?:.*\d\d?:\d\d.*|-? *\r?)\n%b)" % (_USUAL, _HEADER)
)
_QUOTED_SEPARATOR = re.compile(rb"\n>(?=>*From )")
_END_OF_HEADERS = re.compile(rb"\n\r?\n")
_DELETED_IN_THUNDERBIRD = re.compile(rb"^X-Mozilla-Status: ...[89a-f]", re.I | re.M)
# Mail programs rewrite other headers, such as Status, when a message is read or flagged.
_LASTING_HEADERS = re.compile(
    rb"^(?:message-id|date|from|to|b?cc|subject):[^\r\n]*(?:\r?\n[ \t][^\r\n]*)*", re.I | re.M
)
_SUBJECT = re.compile(rb"^subject:([^\r\n]*(?:\r?\n[ \t][^\r\n]*)*)", re.I | re.M)
_KEYS = 2**53  # so that a float holds a key, in shared memory and in JSON
_MAX_LINE = 1 << 20
STEP = 1 << 18  # bytes that are searched at once
_LOOKAHEAD = 100


def read_mailbox(source: Source) -> Parts:
    """Leaves out the messages that the index has. If it only grew, they are not even parsed."""
    earlier, own = source.earlier or Earlier(), Document()
    yield own  # first, so that what is known of it survives an error further on
    # Before the messages: what changes while they are read then shows the next time.
    checksums, resume = _compare(source, earlier)
    if resume:
        own.unchanged = earlier.digests.keys() - {resume.message}
    keys, offset, key = _Keys(own.unchanged), 0, 0
    for offset, data in _messages(source.stream, resume.offset if resume else 0, source.size):  # noqa: B007
        source.options.progress()
        end = _END_OF_HEADERS.search(data)
        headers, key = data[: end.start()] if end else data, 0
        if not data.strip() or _DELETED_IN_THUNDERBIRD.search(headers):
            continue
        key, digest = keys.add(headers, data[len(headers) :])
        if earlier.digests.get(key) == digest:
            own.unchanged.add(key)
            continue
        subject = ""
        with suppress(Exception):  # reading the message will tell, and cost only itself
            subject = decoded_words(
                b", ".join(_SUBJECT.findall(headers)).decode("ascii", "surrogateescape")
            )
        message = Member.of(
            message_name(subject), _QUOTED_SEPARATOR.sub(b"\n", data) if b">From " in data else data
        )
        yield replace(message, key=key, digest=digest)
    own.bookmark = Bookmark(source.size, checksums, offset, key, not resume or resume.verified)


class _Keys:
    """A message's key does not depend on where it stands, or on what else the mailbox holds."""

    def __init__(self, taken: set[int]) -> None:
        self._taken = set(taken)
        self._copies: Counter[int] = Counter()

    def add(self, headers: bytes, body: bytes) -> tuple[int, int]:
        """The key, and a digest of what the message says."""
        lasting = b"\n".join(_LASTING_HEADERS.findall(headers))
        digest = xxh3_64_intdigest(body.strip(), xxh3_64_intdigest(lasting))
        first = xxh3_64_intdigest(lasting) if b"message-id:" in lasting.lower() else digest
        key = first = first % _KEYS
        while key in self._taken:
            self._copies[first] += 1
            key = xxh3_64_intdigest(b"%d" % self._copies[first], first) % _KEYS
        self._taken.add(key)
        return key, digest


def _compare(source: Source, earlier: Earlier) -> tuple[list[int], Bookmark | None]:
    """The checksum of each block, and the earlier bookmark if all before it is as it was."""
    mark = earlier.bookmark
    if mark and mark.size <= source.size:
        hurry = earlier.hurry and mark.size < source.size
        trusted = max(0, len(mark.checksums) - _BLOCKS_IN_A_HURRY) if hurry else 0
        whole = mark.size // BLOCK
        new = list(_checksums(source, whole, source.size))
        old = zip(_checksums(source, trusted, mark.size), mark.checksums[trusted:], strict=True)
        if all(now == before for now, before in old):
            return mark.checksums[:whole] + new, mark._replace(verified=not trusted)
    return list(_checksums(source, 0, source.size)), None


def _checksums(source: Source, first_block: int, size: int) -> Iterator[int]:
    for start in range(first_block * BLOCK, size, BLOCK):
        source.options.progress()
        source.stream.seek(start)
        checksum, stop = xxh3_64(), min(start + BLOCK, size)
        for position in range(start, stop, _MAX_LINE):
            checksum.update(source.stream.read(min(_MAX_LINE, stop - position)))
        yield checksum.intdigest()


def _messages(stream: IO[bytes], start: int, stop: int) -> Iterator[tuple[int, bytes]]:
    """Each with the offset of its separator. Mail that arrives meanwhile is left for next time."""
    message, position = BytesIO(), stream.seek(start)
    while position < stop and (lines := stream.read(min(STEP, stop - position))):
        lines += b"" if lines.endswith(b"\n") else stream.readline(_MAX_LINE)
        following = stream.read(_LOOKAHEAD)
        stream.seek(-len(following), SEEK_CUR)
        taken = 0
        for first, last in _separators(lines, following):
            message.write(lines[taken:first])
            yield start, message.getvalue()
            start, message, taken = position + first, BytesIO(), last
        message.write(lines[taken:])
        if message.tell() > MAX_LOADED:
            raise too_large("One of its messages has", MAX_LOADED)
        position += len(lines)
    yield start, message.getvalue()


def _separators(lines: bytes, following: bytes) -> Iterator[tuple[int, int]]:
    """Where each starts and ends. Going line by line would be slow in attachments."""
    end = 0
    while (found := lines.find(b"From ", end)) >= 0:
        start, end = lines.rfind(b"\n", 0, found) + 1, lines.find(b"\n", found) + 1 or len(lines)
        if found - start < 4 and end - start < 1000:
            after = (lines[end : end + _LOOKAHEAD] + following)[:_LOOKAHEAD]
            if _SEPARATOR.match(lines[start:end] + after):
                yield start, end
