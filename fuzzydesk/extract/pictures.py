"""Pictures: what is written about them, and where the user asks for it, what is written in them."""

import warnings
from collections import ChainMap
from collections.abc import Iterator
from itertools import islice

from PIL import ExifTags, Image, ImageOps, ImageSequence, IptcImagePlugin

from fuzzydesk.document import Document, OcrNeed, Problem, Reason, Section
from fuzzydesk.extract import formats
from fuzzydesk.extract.boxes import heif_notes
from fuzzydesk.extract.captions import Captions, Note
from fuzzydesk.extract.errors import ignoring_damage
from fuzzydesk.extract.limits import MAX_LOADED, too_large
from fuzzydesk.extract.ocr import RecognitionError
from fuzzydesk.extract.source import Source

_DECODERS = ("JPEG", "PNG", "GIF", "BMP", "TIFF", "WEBP")  # for some others, Pillow runs a program
_MAX_PIXELS = 250_000_000
_ENOUGH_PIXELS = 50_000_000
_XMP_IN_TIFF, _IPTC_IN_TIFF = 700, 33723
_PNG_TEXTS = {
    "Title": Note.TITLE,
    "Author": Note.AUTHOR,
    **dict.fromkeys(("Description", "Comment", "comment"), Note.CAPTION),
}

Image.MAX_IMAGE_PIXELS = None  # it would refuse even the caption of a panorama


def read_picture(source: Source) -> Document:
    captions, is_heif = Captions(), source.stream.read(8).endswith(b"ftyp")
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")  # Pillow's remarks on odd files would reach the terminal
        with ignoring_damage():
            (_note_heif if is_heif else _note)(source, captions)
        document = captions.document()
        if not source.options.recognise_images:
            document.awaits = OcrNeed.IMAGE
        elif is_heif:
            detail = "Text in HEIC and AVIF pictures cannot be recognised."
            document.problem = Problem(Reason.NO_TEXT, detail)
        else:
            _recognise(source, document)
    return document


def _note(source: Source, captions: Captions) -> None:
    source.stream.seek(0)
    if source.stream.read(2) in (b"II", b"MM"):  # also a camera's raw file, which Pillow won't open
        source.stream.seek(0)
        (exif := Image.Exif()).load_from_fp(source.stream)
        _note_exif(exif, captions)
        captions.add_xmp(bytes(exif.get(_XMP_IN_TIFF, b"")))
        if _IPTC_IN_TIFF not in exif:
            return
    with Image.open(source.stream, formats=_DECODERS) as picture:
        if "exif" in picture.info:  # or `getexif` would decode a whole PNG, to look behind it
            with ignoring_damage():
                _note_exif(picture.getexif(), captions)
        captions.add_xmp(picture.info.get("xmp", b""))
        for key in _PNG_TEXTS.keys() & picture.info.keys():
            captions.add(_PNG_TEXTS[key], picture.info[key])
        captions.add_iptc(IptcImagePlugin.getiptcinfo(picture) or {})


def _note_heif(source: Source, captions: Captions) -> None:
    data, xmp = heif_notes(source.stream, source.size)
    (exif := Image.Exif()).load(data)
    _note_exif(exif, captions)
    captions.add_xmp(xmp)


def _note_exif(exif: Image.Exif, captions: Captions) -> None:
    captions.add_exif(ChainMap(exif, exif.get_ifd(ExifTags.IFD.Exif)))


def _recognise(source: Source, document: Document) -> None:
    if source.size > MAX_LOADED:
        raise too_large("As a picture to recognise, it has", MAX_LOADED)
    recogniser = formats.load("recogniser.Recogniser")(source.options)  # most photos never need it
    try:
        pages = [recogniser.read(page) for page in _pages(source)]
    except RecognitionError as error:
        document.problem, document.awaits = Problem(Reason.NO_TEXT, str(error)), OcrNeed.IMAGE
    except (OSError, ValueError, SyntaxError):
        document.problem = Problem(
            Reason.NO_TEXT, "It is damaged, or of a kind that cannot be recognised."
        )
    else:
        document.sections += (
            Section(it.text, n if len(pages) > 1 else 0) for n, it in enumerate(pages, 1)
        )
        if doubt := next(filter(None, (page.doubt for page in pages)), ""):
            document.problem = Problem(
                Reason.NO_TEXT, f"Some of its text was not made out. {doubt}"
            )


def _pages(source: Source) -> Iterator[Image.Image]:
    """In grey, and turned as the camera says. Only a TIFF's further frames are pages."""
    with Image.open(source.stream, formats=_DECODERS) as picture:
        if picture.width * picture.height > _ENOUGH_PIXELS:
            picture.draft("L", (picture.width // 2, picture.height // 2))
        for frame in islice(
            ImageSequence.Iterator(picture), None if picture.format == "TIFF" else 1
        ):
            if frame.width * frame.height > _MAX_PIXELS:
                raise too_large("Its pixels take", _MAX_PIXELS)
            page = ImageOps.exif_transpose(frame)
            if page.mode.startswith("I;16"):
                page = page.convert("I").point(lambda value: value / 256)
            if page.has_transparency_data:  # which would turn black, like the text on it
                page = Image.alpha_composite(
                    Image.new("RGBA", page.size, "white"), page.convert("RGBA")
                )
            yield page.convert("L")
