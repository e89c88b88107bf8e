"""The app bundle, in a disk image."""

import platform
from pathlib import Path

from freezing import DIST, FROZEN, VERSION, WORK, fresh, run, try_out


def build_image() -> Path:
    contents = fresh(WORK / "image")
    app = FROZEN.with_suffix(".app").rename(contents / "fuzzydesk.app")
    try_out(app / "Contents/MacOS/fuzzydesk")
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
