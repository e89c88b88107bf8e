"""The app bundle, in a disk image."""

import platform
from pathlib import Path

from freezing import DIST, FROZEN, VERSION, WORK, fresh, run


def build_image() -> Path:
    contents = fresh(WORK / "image")
    FROZEN.with_suffix(".app").rename(contents / "fuzzydesk.app")
    (contents / "Applications").symlink_to("/Applications")
    target = DIST / f"fuzzydesk-{VERSION}-macos-{platform.machine()}.dmg"
    run(
        "hdiutil",
        "create",
        "-ov",
        "-volname",
        "fuzzydesk",
        "-format",
        "ULMO",
        "-srcfolder",
        contents,
        target,
    )
    return target
