"""Microsoft Office files, through office-oxide."""

from pathlib import Path

import office_oxide

from fuzzydesk.document import Document, Reason, Section
from fuzzydesk.extract.errors import ExtractionError, locked


def read_office(path: Path) -> Document:
    try:
        with office_oxide.Document.open(path) as file:
            return Document([Section(file.plain_text())])
    except office_oxide.OfficeOxideError as error:
        if "encrypted" in str(error):
            raise locked() from None
        raise ExtractionError(Reason.DAMAGED, "It is not a valid Office file.") from None
