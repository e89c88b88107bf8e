"""How a reader says why a file cannot be read."""

from fuzzydesk.document import Problem, Reason


class ExtractionError(Exception):
    def __init__(self, reason: Reason, detail: str) -> None:
        super().__init__(detail)
        self.problem = Problem(reason, detail)


class NotTextError(ExtractionError):
    def __init__(self) -> None:
        super().__init__(Reason.DAMAGED, "It holds binary data, not what its name promises.")


def locked() -> ExtractionError:
    return ExtractionError(Reason.ENCRYPTED, "It is locked with a password.")
