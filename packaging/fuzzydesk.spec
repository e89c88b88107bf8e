# PyInstaller's recipe. `freezing.py` runs it.
import re
import sys
from pathlib import Path

from PyInstaller.utils.hooks import collect_data_files, collect_submodules

from fuzzydesk import __version__

HERE, EXTRAS = Path(SPECPATH), Path("extras").resolve()

# Of SciPy, only sparse matrices and their product are used.
UNUSED_MODULES = ["PIL", "setuptools", "tkinter", "readline", "sqlite3", "zstandard._cffi"] + [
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

analysis = Analysis(
    [str(HERE / "entry.py")],
    hiddenimports=collect_submodules("fuzzydesk") + collect_submodules("chardet") + ["spellchecker"],
    datas=[
        *collect_data_files("fuzzydesk"),
        *collect_data_files("chardet"),
        *collect_data_files("spellchecker"),
        *collect_data_files("stop_words"),
        (str(EXTRAS / "THIRD-PARTY-LICENSES.txt"), "."),
        (str(EXTRAS / "model"), "fuzzydesk/resources/model"),
    ],
    excludes=UNUSED_MODULES,
)


def wanted(name, source):
    if UNUSED_FILES.search(name.replace("\\", "/")) or UNUSED_FILES.search(source.replace("\\", "/")):
        return False
    # On Linux, the system's own libraries are left to the system, except for Python itself.
    from_system = re.match(r"(/usr)?/lib", source) and "python" not in source
    return not (sys.platform == "linux" and from_system)


binaries = [entry for entry in analysis.binaries if wanted(*entry[:2])]
datas = [entry for entry in analysis.datas if wanted(*entry[:2])]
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
