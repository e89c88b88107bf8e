"""The Debian package and the portable tarball."""

import gzip
import os
import platform
import shutil
import tarfile
import time
from email.utils import formatdate
from pathlib import Path
from string import Template

from freezing import DIST, EXTRAS, FROZEN, HERE, PROJECT, VERSION, WORK, fresh, output, run
from system_libraries import programs_in

APP_ID = "app.fuzzydesk.fuzzydesk"
MAX_DEB_SIZE = 130_000_000
_DATA = HERE / "linux"


def build_tar() -> Path:
    name = f"fuzzydesk-{VERSION}"
    target = DIST / f"{name}-linux-{platform.machine()}.tar.xz"
    with tarfile.open(target, "w:xz", preset=4) as archive:
        for source, place in ((FROZEN, name), (PROJECT / "LICENSE", f"{name}/LICENSE")):
            archive.add(
                source,
                place,
                filter=lambda it: it.replace(uid=0, gid=0, uname="", gname="", deep=False),
            )
    return target


def build_deb() -> Path:
    root = fresh(WORK / "package") / "debian" / "fuzzydesk"
    shutil.copytree(FROZEN, root / "usr/lib/fuzzydesk", symlinks=True)
    (root / "usr/bin").mkdir()
    (root / "usr/bin/fuzzydesk").symlink_to("../lib/fuzzydesk/fuzzydesk")
    _add_shared_files(root / "usr/share")
    programs = programs_in(root)
    for path in [root, *root.rglob("*")]:
        if not path.is_symlink():
            path.chmod(
                0o755 if path.is_dir() or path == root / "usr/lib/fuzzydesk/fuzzydesk" else 0o644
            )
    architecture = output("dpkg", "--print-architecture").strip()
    size = sum(path.stat().st_size for path in _files(root)) // 1024
    sums = output("md5sum", *(path.relative_to(root) for path in _files(root)), folder=root)
    control = _filled(
        "control", architecture=architecture, size=size, libraries=_libraries(root, programs)
    )
    (root / "DEBIAN").mkdir(0o755)
    (root / "DEBIAN/control").write_bytes(control)
    (root / "DEBIAN/md5sums").write_text(sums)
    target = DIST / f"fuzzydesk_{VERSION}_{architecture}.deb"
    run("dpkg-deb", "--root-owner-group", "-Zxz", "--build", root, target)
    if target.stat().st_size > MAX_DEB_SIZE:
        raise SystemExit(f"{target} is larger than {MAX_DEB_SIZE:,} bytes")
    return target


def _files(root: Path) -> list[Path]:
    return sorted(path for path in root.rglob("*") if path.is_file() and not path.is_symlink())


def _filled(name: str, **values: object) -> bytes:
    return Template((_DATA / name).read_text("utf-8")).substitute(values, version=VERSION).encode()


def _add_shared_files(share: Path) -> None:
    now = int(os.environ.get("SOURCE_DATE_EPOCH") or time.time())
    files = {
        f"applications/{APP_ID}.desktop": (_DATA / f"{APP_ID}.desktop").read_bytes(),
        f"dbus-1/services/{APP_ID}.SearchProvider.service": _filled("search-provider.service"),
        f"gnome-shell/search-providers/{APP_ID}.search-provider.ini": _filled(
            "search-provider.ini"
        ),
        f"krunner/dbusplugins/{APP_ID}.desktop": _filled("krunner.desktop"),
        f"metainfo/{APP_ID}.metainfo.xml": _filled(
            f"{APP_ID}.metainfo.xml", date=time.strftime("%F", time.gmtime(now))
        ),
        "icons/hicolor/scalable/apps/fuzzydesk.svg": (
            PROJECT / "resources/icons/fuzzydesk.svg"
        ).read_bytes(),
        "man/man1/fuzzydesk.1.gz": (EXTRAS / "fuzzydesk.1").read_bytes(),
        "bash-completion/completions/fuzzydesk": (EXTRAS / "completion.bash").read_bytes(),
        "zsh/vendor-completions/_fuzzydesk": (EXTRAS / "completion.zsh").read_bytes(),
        "doc/fuzzydesk/copyright": _filled("copyright", licence=(PROJECT / "LICENSE").read_text()),
        "doc/fuzzydesk/changelog.gz": _filled("changelog", date=formatdate(now, localtime=True)),
        "doc/fuzzydesk/NEWS.gz": (PROJECT / "CHANGELOG.md").read_bytes(),
        "lintian/overrides/fuzzydesk": (_DATA / "lintian-overrides").read_bytes(),
    }
    for size in (48, 128, 256):
        files[f"icons/hicolor/{size}x{size}/apps/fuzzydesk.png"] = (
            EXTRAS / f"{size}.png"
        ).read_bytes()
    for name, data in files.items():
        (share / name).parent.mkdir(parents=True, exist_ok=True)
        (share / name).write_bytes(gzip.compress(data, mtime=0) if name.endswith(".gz") else data)


def _libraries(root: Path, programs: list[Path]) -> str:
    """The packages of all system libraries that the programs link to."""
    source = root.parents[1]
    (source / "debian/control").write_text(
        "Source: fuzzydesk\n\nPackage: fuzzydesk\nArchitecture: any\n"
    )
    own = (f"-l{folder}" for folder in {program.parent for program in programs})
    options = ("-O", "--ignore-missing-info", "--warnings=0", *own)
    return output("dpkg-shlibdeps", *options, *programs, folder=source).strip().partition("=")[2]
