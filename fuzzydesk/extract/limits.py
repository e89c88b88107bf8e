"""How much one file may ask for. `docs/formats.md` lists these for users."""

from collections.abc import Iterable
from dataclasses import dataclass

from fuzzydesk.document import Reason
from fuzzydesk.extract.errors import ExtractionError

MAX_TEXT = 128_000_000  # bytes of a text file, or characters of any one document
MAX_LOADED = 1_000_000_000  # formats that are read whole: Office files, one message, an image
MAX_STREAMED = 64_000_000_000  # PDF, mailboxes and archives
MAX_STORE = 128_000_000_000  # Outlook's data files, which it lets grow to 100 GB
MAX_DEPTH = 10
MAX_MEMBERS = 1_000_000
UNPACKED_ALLOWANCE = 2_000_000_000
UNPACKED_PER_BYTE = 20


def too_large(what: str, limit: int) -> ExtractionError:
    amount = f"{limit / 1e9:.3g} GB" if limit >= 1e9 else f"{limit / 1e6:.3g} MB"
    return ExtractionError(Reason.TOO_LARGE, f"{what} more than {amount}.")


class BudgetError(ExtractionError):
    """Ends the whole file, and not only the member that was being read."""


@dataclass(slots=True)
class Budget:
    """Shared by all that is nested in one file."""

    file_size: int
    unpacked: int = 0
    members: int = 0

    def check(self, size: int) -> None:
        limit = UNPACKED_ALLOWANCE + UNPACKED_PER_BYTE * self.file_size
        if self.unpacked + size > limit:
            raise BudgetError(Reason.TOO_LARGE, str(too_large("It unpacks to", limit)))

    def spend(self, size: int) -> None:
        self.check(size)
        self.unpacked += size

    def check_entries(self, sizes: Iterable[int]) -> None:
        """A quick refusal, by what an archive declares. Larger entries may never be unpacked."""
        self.check(sum(size for size in sizes if size <= MAX_TEXT))

    def reach(self, total: int) -> None:
        """For data that is unpacked even to pass over it, and may have been counted already."""
        self.spend(max(0, total - self.unpacked))

    def count_member(self) -> None:
        self.members += 1
        if self.members > MAX_MEMBERS:
            raise BudgetError(Reason.TOO_LARGE, f"It holds more than {MAX_MEMBERS:,} entries.")
