# PyInstaller's recipe. `freezing.py` runs it.
import re
import sys
from importlib import metadata
from pathlib import Path

from PyInstaller.utils.hooks import collect_data_files, collect_submodules

from fuzzydesk import __version__

HERE, EXTRAS = Path(SPECPATH), Path("extras").resolve()
NOTICES = EXTRAS / "THIRD-PARTY-LICENSES.txt"

sys.path.append(str(HERE))
import notices
import system_libraries

# Of SciPy, only sparse matrices and their product are used.
UNUSED_MODULES = [
    *("setuptools", "tkinter", "readline", "curses", "_curses", "sqlite3", "zstandard._cffi"),
    *("lxml.html", "lxml.objectify", "lxml.isoschematron"),  # the last has files with no licence
    *(f"PIL.{name}" for name in "_avif _imagingcms _imagingft _imagingtk ImageQt ImageTk".split()),
] + [
    f"scipy.{name}"
    for name in "cluster constants datasets differentiate fft fftpack integrate interpolate io "
    "linalg ndimage odr optimize signal sparse.csgraph sparse.linalg spatial special stats".split()
]
UNUSED_FILES = re.compile(
    r"scipy\.libs/|/translations/|opengl32sw"
    r"|/capi/(lib)?onnxruntime\.(so|dll|[\d.]*dylib)"  # its Python module has all of it again
    r"|Qt6?(Qml|Quick|Pdf|VirtualKeyboard|EglF|Test)"
    r"|/plugins/(egldeviceintegrations|generic|networkinformation|tls|xcbglintegrations)/"
    r"|/plugins/wayland-graphics-integration"
    r"|/plugins/imageformats/(?!(lib)?q(svg|ico|jpeg|gif|tiff|webp|macheif)\.)"
    r"|/plugins/.*q(eglfs|linuxfb|minimal|vkkhr|vnc|gtk3|tvirtualkeyboard|direct2d)"
)
# They are under the LGPL, so they stay separate files.
REPLACEABLE = ["py7zr", "bcj", "inflate64", "multivolumefile", "pyppmd"]

analysis = Analysis(
    [str(HERE / "entry.py")],
    hiddenimports=collect_submodules("fuzzydesk") + collect_submodules("chardet") + ["spellchecker"],
    datas=[
        *collect_data_files("fuzzydesk"),
        *collect_data_files("chardet"),
        *collect_data_files("spellchecker"),
        *collect_data_files("stop_words"),
        (str(EXTRAS / "model"), "fuzzydesk/resources/model"),
    ],
    excludes=UNUSED_MODULES,
    module_collection_mode=dict.fromkeys(REPLACEABLE, "py"),
)


def wanted(name, source):
    return not any(UNUSED_FILES.search(it.replace("\\", "/")) for it in (name, source))


def without_the_desktops(binaries):
    """PyInstaller offers every library that it met on the builder's system."""
    offered = {
        name: Path(source)
        for name, source, _ in binaries
        if re.match(r"(/usr)?/lib", source) and "python" not in source
    }
    own = [Path(source) for name, source, _ in binaries if name not in offered]
    chosen = system_libraries.to_bundle(list(filter(system_libraries.is_program, own)), offered)
    return [entry for entry in binaries if entry[0] not in offered.keys() - chosen]


def write_notices(entries):
    shipment = notices.Shipment([], own=[HERE, EXTRAS, Path(workpath)])
    for name, source, kind in entries:
        if kind == "BINARY":
            shipment.libraries[Path(name).as_posix()] = Path(source)
        elif kind != "SYMLINK" and source != "-":  # a namespace package has no file
            shipment.sources.append(Path(source))
    notices.write(shipment, metadata.distributions(), NOTICES)
    return (NOTICES.name, str(NOTICES), "DATA")


binaries = [entry for entry in analysis.binaries if wanted(*entry[:2])]
if sys.platform == "linux":
    binaries = without_the_desktops(binaries)
datas = [entry for entry in analysis.datas if wanted(*entry[:2])]
datas.append(write_notices([*analysis.scripts, *analysis.pure, *binaries, *datas]))
code = PYZ(analysis.pure)


def program(name, console):
    icon = str(EXTRAS / "fuzzydesk.ico") if sys.platform == "win32" else None
    return EXE(code, analysis.scripts, exclude_binaries=True, name=name, console=console, icon=icon)


programs = [program("fuzzydesk", console=sys.platform != "darwin")]
if sys.platform == "win32":
    programs.append(program("fuzzydeskw", console=False))
folder = COLLECT(*programs, binaries, datas, name="fuzzydesk")
if sys.platform == "darwin":
    BUNDLE(
        folder,
        name="fuzzydesk.app",
        icon=str(EXTRAS / "fuzzydesk.icns"),
        bundle_identifier="app.fuzzydesk.fuzzydesk",
        version=__version__,
        info_plist={"NSHighResolutionCapable": True},
    )
