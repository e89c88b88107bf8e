"""S/MIME's envelope, in which a signed message looks like an encrypted one."""

import binascii
import re

from asn1crypto import cms

_ARMOUR = re.compile(rb"-----[A-Z0-9 ]+-----")


def signed_content(data: bytes) -> bytes | None:
    """None if it is encrypted. The signature is not checked."""
    if data[:20].lower().startswith((b"content-", b"mime-version")):  # signed in the clear
        return data
    if not data.startswith(b"\x30"):
        data = binascii.a2b_base64(_ARMOUR.sub(b"", data))
    envelope = cms.ContentInfo.load(data)
    if envelope["content_type"].native != "signed_data":
        return None
    return envelope["content"]["encap_content_info"]["content"].native or b""
