"""Names the documents and archives that have no reader, so that they are listed.

Programs, their packages and their data hold no text that a person would look for, and are not.
"""

import os
import re
from collections.abc import Collection

from fuzzydesk.extract.errors import unsupported

_BY_START = {
    rb"\x9b\xa5[\x21\x22]\0": "a Word 1 document",
    rb"\xdb\xa5[\x2d-\x65]\0": "a Word 2 document",
    rb"[\x31\x32]\xbe\0\0\0\xab": "a Windows Write or Word for DOS document",
    rb"\xfe[\x32\x34\x37]\0[\0\x1c\x23]\0\0": "a Word for Macintosh 1 to 5 document",
    rb"\x09\0\x04\0.\0[\x10\x20\x40]\0": "an Excel 2 workbook",
    rb"\x09\x02\x06\0...[\0\1]": "an Excel 3 workbook",
    rb"\x09\x04\x06\0...[\0\1]": "an Excel 4 workbook",
    rb"\x09\x08[\x08\x10]\0\0[\5\6]": "an old Excel workbook",
    rb"\xed\xde\xad\x0b": "a PowerPoint 3 presentation",
    rb"\0\0\x02\0[\x04-\x06]\x04|\0\0\x1a\0[\0-\5]\x10": "a Lotus 1-2-3 spreadsheet",
    rb"\0\0\x02\0(?:[\x01\x02\x07]\x10|[\x20\x21]\x51)": "a Quattro Pro spreadsheet",
    rb"WordPro\0": "a Lotus Word Pro document",
    rb"\xffWPC": "a WordPerfect document",
    rb".{3}\0BOBO": "an AppleWorks document",
    rb"HWP Document File V": "a Hangul document",
    rb"\xe4\x52\x5c\x7b\x8c\xd8\xa7\x4d": "a OneNote section",
    rb"ITSF\x03\0": "a CHM help file",
    rb"\?_\x03\0": "a Windows help file",
    rb"ITOLITLS": "a Microsoft Reader book",
    rb"\xeaDRMION\xee|CONT\x02\0|TPZ\d.{0,3}[^ -~\s]": "a Kindle book in KFX or Topaz format",
    rb"L\0R\0F\0\0\0": "a Sony e-book",
    rb".{31}\0.{28}(?:PNRdPPrs|DataPlkr)": "a Palm e-book",
    rb"\xf7\x02\x01\x83\x92\xc0": "a TeX DVI file",
    rb"\x06\x06\xed\xf5\xd8\x1d\x46\xe5": "an InDesign document",
    rb"\0\0(?:II|MM)XPR": "a QuarkXPress document",
    rb"<MakerFile ": "a FrameMaker document",
    rb"AC\d[\d.]\d\d\0\0": "an AutoCAD drawing",
    rb"\0\x01\0\0Standard (?:Jet|ACE) DB": "an Access database",
    rb"\xcf\xad\x12\xfe\xc5": "an Outlook Express mailbox",
    rb"\x1a\0\0[\x03\x04]\0\0": "a Lotus Notes database",
    rb"MSCF\0\0\0\0": "a Windows cabinet archive",
    rb"MSWIM\0": "a Windows image archive",
    rb".[^\t\n\r]-l[hz][0-9ds]-.{7,13}\0": "an LHA archive",
    rb"\x60\xea.[\0-\x0a].{6}\x02": "an ARJ archive",
    rb".{7}\*\*ACE\*\*[^ -~\s]": "an ACE archive",
    rb"RE~\^.\0": "a RAR 1 archive",
    rb"SIT!.{6}rLau|StuffIt \(c\)1997|StuffIt![\0-\x08\x80-\xff]": "a StuffIt archive",
    rb"\(This file must be converted with BinHex": "a BinHex archive",
    rb"07070[127][0-9A-Fa-f]{70}[^\n]*\0": "a cpio archive",
    rb"xar!\0\x1c": "a XAR archive",
    rb"ZOO .{16}\xdc\xa7\xc4\xfd": "a Zoo archive",
    rb"ALZ\x01|EGGA\0": "an ALZip archive",
    rb"\x1f\x9d[\x89-\x90]": "an archive made with Unix compress",
    rb"LZIP\x01": "an lzip archive",
    rb"\x89LZO\0": "an lzop archive",
    rb"\x04\x22\x4d\x18": "an LZ4 archive",
    rb"PK\x07\x08PK": "one part of a split ZIP archive",
}
_START = re.compile(b"|".join(b"(%b)" % it for it in _BY_START), re.DOTALL)
_NAMES = list(_BY_START.values())
_BY_EXTENSION = {
    f".{extension}": what
    for what, extensions in {
        "a disc image": "iso udf",
        "a Works document": "wps wks wdb xlr",
        "a WordPerfect document": "wpd wp5 wp6",
        "a Lotus 1-2-3 spreadsheet": "wk1 wk3 wk4",
        "a Quattro Pro spreadsheet": "qpw wb1 wb2 wb3 wq1 wq2",
        "a dBASE table": "dbf",
        "a FileMaker database": "fp5 fp7 fmp12",
        "a OneNote section": "one",
        "an Outlook for Mac archive": "olm",
        "a Publisher document": "pub",
        "a PageMaker document": "pmd p65 pm6",
        "a Project plan": "mpp",
        "a Visio 2010 or older drawing": "vsd vst",
        "a StarOffice document": "sdw sdc sdd sda",
        "a Hangul document": "hwp",
        "a SoftMaker Office document": "tmd prd",
        "an Affinity document": "afpub afdesign",
        "a Kindle book in KFX or Topaz format": "kfx azw8 tpz",
        "an LZMA archive": "lzma tlz",
        "a Brotli archive": "br",
        "an Apple archive": "aar",
    }.items()
    for extension in extensions.split()
}
_BY_STREAM = {
    "VisioDocument": _BY_EXTENSION[".vsd"],
    "Quill": _BY_EXTENSION[".pub"],
    "MatOST": _BY_EXTENSION[".wps"],
    "PerfectOffice_MAIN": "a WordPerfect Office document",
    "NativeContent_MAIN": _BY_EXTENSION[".qpw"],
    "PageMaker": "a PageMaker document",
    "StarWriterDocument": _BY_EXTENSION[".sdw"],
    "StarCalcDocument": _BY_EXTENSION[".sdw"],
    "StarDrawDocument3": _BY_EXTENSION[".sdw"],
    "\x05HwpSummaryInformation": _BY_EXTENSION[".hwp"],
    "PP40": "a PowerPoint 4 presentation",
}
_SPLIT = re.compile(r"\.(?:(?:7z|zip|tar|rar|gz)\.\d{3}|[zr]\d\d)$", re.IGNORECASE)
_OF_PROGRAMS = {".jar", ".war", ".ear", ".aar", ".apk", ".xpi", ".vsix", ".oxt", ".thmx", ".egg"}
_TEXT_PART = re.compile(r"\.(?:xml|html?|xhtml|txt|md|json|csv|rtf|pdf|docx?|xlsx?)$", re.I)
_PROGRAM_PART = re.compile(
    r"\.(?:class|java|dex|py[cd]?|dll|exe|so|dylib|m?js|lua|nuspec)$"
    r"|(?:^|/)(?:MANIFEST\.MF|AndroidManifest\.xml|Info\.plist|manifest\.json|WHEEL|PKG-INFO)$"
)


def refuse_by_start(head: bytes) -> None:
    if found := _START.match(head):
        raise unsupported(_NAMES[(found.lastindex or 0) - 1])


def named_by_extension(name: str) -> str | None:
    """For binary data of no known kind."""
    return _BY_EXTENSION.get(os.path.splitext(name)[1].lower()) or named_as_part(name)


def named_as_part(name: str) -> str | None:
    """For a file that cannot be read by itself."""
    return "one part of a split archive" if _SPLIT.search(name) else None


def named_by_streams(streams: Collection[str]) -> str | None:
    """For an OLE file."""
    return next((what for stream, what in _BY_STREAM.items() if stream in streams), None)


def named_by_parts(name: str, parts: Collection[str]) -> str | None:
    """Many programs save their documents as a ZIP file with XML or JSON in it."""
    extension = os.path.splitext(name)[1]
    if extension.lower() in _OF_PROGRAMS or any(map(_PROGRAM_PART.search, parts)):
        return None
    has_text = any(map(_TEXT_PART.search, parts))
    return named_by_extension(name) or (
        f"a document in the “{extension}” format" if has_text else None
    )
