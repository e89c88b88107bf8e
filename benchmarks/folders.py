"""Other kinds of folder, beside the peers: python -m benchmarks.folders [varied|mailbox|photos…]"""

import argparse
import random
from collections.abc import Iterator
from email.message import EmailMessage
from email.utils import formatdate
from io import BytesIO
from pathlib import Path

from PIL import Image

from benchmarks.comparison import HEADINGS, Comparison, Row
from benchmarks.datasets import SHARED, Collection
from benchmarks.measuring import made, print_table, processor, workplace
from benchmarks.varied import name_words, varied_in, varied_texts

_KINDS = ("varied", "mailbox", "photos")
_MAILBOX_BYTES = 1_000_000_000
_ATTACHED = 0.1  # of the messages have a photo
_PHOTOS, _NOTES = 3000, 150


def _photo(size: tuple[int, int], caption: str = "") -> bytes:
    """Noise, which compresses as badly as a real one."""
    tags, output = Image.Exif(), BytesIO()
    tags[0x10E], tags.get_ifd(0x8769)[0x9003] = caption, "2019:07:14 12:00:00"
    Image.effect_noise(size, 20).convert("RGB").save(output, "JPEG", exif=tags)
    return output.getvalue()


def _write_mailbox(folder: Path) -> None:
    chance, photo = random.Random(0), _photo((1200, 900))
    folder.mkdir(parents=True)
    with (folder / "Inbox").open("wb") as file:
        for number, text in enumerate(varied_texts(10**9)):
            message, words = EmailMessage(), name_words(text) or ["hello"]
            message["From"], message["To"] = f"{words[0]}@example.com", "me@example.org"
            message["Subject"], message["Message-ID"] = " ".join(words), f"<{number}@example.com>"
            message["Date"] = formatdate(1.5e9 + number * 9000)
            message.set_content(text.replace("From ", "from "))
            if chance.random() < _ATTACHED:
                message.add_attachment(photo, "image", "jpeg", filename=f"IMG_{number}.jpg")
            file.write(b"From - Mon Jul 15 12:00:00 2019\n" + message.as_bytes() + b"\n")
            if file.tell() > _MAILBOX_BYTES:
                return


def _write_photos(folder: Path) -> None:
    texts = list(varied_texts(_NOTES))
    for number, text in enumerate(texts):
        words = name_words(text) or ["trip"]
        (album := folder / f"{words[0]} {number}").mkdir(parents=True)
        (album / "notes.txt").write_text(text, "utf-8")
        photo = _photo((2000, 1500), " ".join(words))
        for own in range(number, _PHOTOS, _NOTES):
            (album / f"IMG_{own}.jpg").write_bytes(photo)


def _rows(work: Path, kinds: list[str]) -> Iterator[Row]:
    queries = list(Collection(SHARED / "linux-doc").queries().values())[:150]
    for kind in kinds:
        if kind == "varied":
            folder = varied_in(work, 100_000)
        else:
            folder = made(work / kind, _write_mailbox if kind == "mailbox" else _write_photos)
        comparison = Comparison(work, folder, kind, plain_text=kind == "varied")
        yield from comparison.first_index()
        yield comparison.size()
        yield from comparison.queries(queries)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("kinds", nargs="*", default=_KINDS)
    parser.add_argument("--keep", type=Path, help="for the files and indexes, to use them again")
    arguments = parser.parse_args()
    if unknown := set(arguments.kinds) - set(_KINDS):
        parser.error(f"there is no folder of the kind {min(unknown)}")
    with workplace(arguments.keep) as work:
        print_table(f"On {processor()}", HEADINGS, _rows(work, arguments.kinds))


if __name__ == "__main__":
    main()
