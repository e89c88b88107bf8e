"""What a message becomes, whichever format it is kept in."""

import re

from fuzzydesk.document import Document, Section
from fuzzydesk.schema import MAILING_LIST, RECIPIENTS, REPLY_TO, SENDER, SUBJECT, TAGS, TITLE, Field

HEADERS = {
    SUBJECT: ["Subject"],
    SENDER: ["From"],
    RECIPIENTS: ["To", "Cc", "Bcc"],
    REPLY_TO: ["Reply-To"],
    MAILING_LIST: ["List-Id"],
    TAGS: ["X-Gmail-Labels", "Keywords"],
}
_MAX_NAME = 120
# Inside a company, Exchange gives a path in its directory where the address should be.
_DIRECTORY_PATH = re.compile(
    r"""\s*(?:<"?(?:/O=|IMCEAEX-)[^>]*>|(?<![^\s,])["']?/O=[^<>@"]*/CN=[^,;<>"\n]*"?(?<! ))""", re.I
)


def message_document(headers: dict[Field, list[str]], body: str) -> Document:
    fields = {field: "\n".join(filter(None, values)) for field, values in headers.items()}
    for field in (SENDER, RECIPIENTS):
        fields[field] = without_directory_paths(fields[field])
    return Document([Section(body.replace("\r\n", "\n"))], {TITLE: fields[SUBJECT], **fields})


def without_directory_paths(people: str) -> str:
    return _DIRECTORY_PATH.sub("", people) if "=" in people else people


def message_name(subject: str) -> str:
    return f"{subject.replace('/', '∕')[:_MAX_NAME].strip(' .') or '(no subject)'}.eml"
