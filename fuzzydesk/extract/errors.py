"""How a reader says why a file cannot be read."""

import errno
from collections.abc import Iterator
from contextlib import contextmanager

from fuzzydesk.document import IN_THE_CLOUD, Problem, Reason


class ExtractionError(Exception):
    def __init__(self, reason: Reason, detail: str) -> None:
        super().__init__(detail)
        self.problem = Problem(reason, detail)


class NotTextError(ExtractionError):
    def __init__(self) -> None:
        super().__init__(Reason.DAMAGED, "It holds binary data, not what its name promises.")


def is_from_the_system(error: BaseException) -> bool:
    """Parsers raise OSError too, but without a number, or after a seek to before the start."""
    return isinstance(error, OSError) and bool(error.strerror) and error.errno != errno.EINVAL


@contextmanager
def ignoring_damage() -> Iterator[None]:
    """For the notes in a picture or a recording, which hides no text if it is damaged."""
    try:
        yield
    except Exception as error:
        if is_from_the_system(error):
            raise


def unsupported(what: str) -> ExtractionError:
    """`what` comes with its article, as in "a Word 2 document"."""
    return ExtractionError(Reason.UNSUPPORTED, f"It is {what}, which fuzzydesk cannot read.")


def unknown_method(method: str) -> ExtractionError:
    return unsupported(f"packed with {method}")


def in_the_cloud() -> ExtractionError:
    return ExtractionError(Reason.CLOUD_ONLY, f"{IN_THE_CLOUD}.")


def sold_locked() -> ExtractionError:
    return ExtractionError(Reason.ENCRYPTED, "It is locked by its seller (DRM).")


def locked() -> ExtractionError:
    return ExtractionError(Reason.ENCRYPTED, "It is locked with a password.")
