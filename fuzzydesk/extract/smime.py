"""S/MIME's envelope, in which a signed message looks like an encrypted one."""

import binascii
import re

from asn1crypto import cms

from fuzzydesk.document import Reason
from fuzzydesk.extract.errors import ExtractionError
from fuzzydesk.extract.source import Member, Parts, Source

_IN_MIME = re.compile(b"content-|mime-version", re.IGNORECASE)
_ARMOUR = re.compile(rb"-----[A-Z0-9 ]+-----")


def read_signed(source: Source) -> Parts:
    """A `.p7m` file: a message or a document inside its signature."""
    if (data := signed_content(source.stream.read())) is None:
        raise ExtractionError(Reason.ENCRYPTED, "It is encrypted.")
    name = source.name.rpartition("/")[2][: -len(".p7m")]
    yield Member.of(f"{name}.eml" if _IN_MIME.match(data) else name, data)


def signed_content(data: bytes) -> bytes | None:
    """None if it is encrypted. The signature is not checked."""
    if _IN_MIME.match(data):  # signed in the clear
        return data
    if not data.startswith(b"\x30"):
        data = binascii.a2b_base64(_ARMOUR.sub(b"", data))
    envelope = cms.ContentInfo.load(data)
    if envelope["content_type"].native != "signed_data":
        return None
    return envelope["content"]["encap_content_info"]["content"].native or b""
