"""Knows programs' folders by what they hold: people also name theirs CVS, Trash or Caches."""

import os
import re

from fuzzydesk.system.file_access import is_in_the_cloud, system_path

HIDDEN = ".*"  # as the built-in patterns write it
MAIL_SUBFOLDERS = ("cur", "new")

# Folders that macOS shows as one thing.
_PROGRAMS = r".+\.(?:app|appex|bundle|component|framework|kext|plugin|prefpane|xpc)"
_LIBRARIES = (
    r".+\.(?:(?:photos?|migratedphoto|ap|music|tv|imovie)library|fcpbundle|lrdata|lrlibrary"
    r"|sparsebundle|backupbundle|vmwarevm|xcarchive)"
)

# What the folder is, its name, and alternative sets of entries that prove it.
_MARKERS = [
    (what, re.compile(name, re.IGNORECASE), [proof.split() for proof in proofs])
    for what, name, *proofs in (
        ("version control", "CVS", "Entries", "Root", "Repository"),
        ("trash", r"\.?Trash", "files info", "cur"),
        ("a Python environment", ".*env", "pyvenv.cfg", "bin/activate", "Scripts/activate"),
        ("a cache", r".*caches?\d?", "Cache_Data", "index data_0", "index-dir", "entries doomed"),
        ("a cache", ".*", "CACHEDIR.TAG"),
        (
            "programs' own data",
            "Library",
            "Preferences Caches",
            "Preferences Containers",
            "Keychains",
        ),
        ("a program", _PROGRAMS, "Contents", "Info.plist", "Versions", "Wrapper"),
        ("a program's library", _LIBRARIES, ""),
    )
]


def clutter_kind(folder: str) -> str | None:
    """Such as "a cache"; None for a folder of the user's own."""
    name, inside = os.path.basename(folder), folder + os.sep
    if is_in_the_cloud(folder):
        return None
    for what, pattern, proofs in _MARKERS:
        if pattern.fullmatch(name):
            for proof in proofs:
                if all(
                    os.access(system_path(os.path.normpath(inside + it)), os.F_OK) for it in proof
                ):
                    return what
    return None


def is_mail_folder(folder: str) -> bool:
    """A Maildir names its folders with a dot, as in `.Sent`. One may still be in the making."""
    parent = os.path.dirname(folder)
    if "mail" not in os.path.basename(parent).lower() and not os.path.isdir(f"{parent}/cur"):
        return False
    if is_in_the_cloud(folder):
        return True  # as it may be, and what it held then stays
    try:
        names = set(os.listdir(system_path(folder)))
    except OSError:
        return False
    return "cur" in names or names <= {"new", "tmp", "maildirfolder"}
