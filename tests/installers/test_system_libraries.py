import os
import shutil
import subprocess

import pytest
import system_libraries

from fuzzydesk.gui.libraries import ALWAYS, FOR_WAYLAND, FOR_X11
from tests.desk import linux_only
from tests.stage import require

pytestmark = linux_only


@pytest.fixture
def link(tmp_path):
    require("gcc", "objdump", "patchelf")

    def link(name, code, *libraries):
        target = tmp_path / name
        target.parent.mkdir(exist_ok=True)
        kind = ["-shared", "-fPIC", f"-Wl,-soname,{target.name}"] if ".so" in name else []
        command = ["gcc", *kind, "-o", target, "-xc", "-", "-xnone", "-Wl,--no-as-needed"]
        subprocess.run([*command, *libraries], input=code, text=True, check=True)
        return target

    return link


def test_only_what_is_needed_and_not_expected_is_taken_along(link):
    offered = {name: link(name, "") for name in ("libcrypto.so.3", "libz.so.1", "liblzma.so.5")}
    offered["libssl.so.3"] = link("libssl.so.3", "", offered["libcrypto.so.3"])
    program = link("module.so", "", offered["libssl.so.3"], offered["libz.so.1"])
    assert system_libraries.to_bundle([program], offered) == {"libssl.so.3", "libcrypto.so.3"}


def test_a_library_that_only_the_builder_has_stops_the_build(link, tmp_path):
    library, frozen = link("libbz2.so.1.0", ""), tmp_path / "frozen"
    link("frozen/module.so", "", library)
    with pytest.raises(SystemExit, match=r"libbz2\.so\.1\.0, which module\.so needs"):
        system_libraries.check(frozen, frozen)
    shutil.copy(library, frozen)
    system_libraries.check(frozen, frozen)


def test_a_bundled_library_does_not_stand_in_for_the_desktops(link, tmp_path):
    ours = link("frozen/libffi.so.8", "int version() { return 1; }")
    theirs = link("desktop/libffi.so.8", "int version() { return 2; }")
    asking = "int version(); int main() { return version(); }"
    programs = [link("frozen/ask", asking, ours), link("desktop/ask", asking, theirs)]
    system_libraries.rename(ours.parent)
    environment = os.environ | {"LD_LIBRARY_PATH": f"{ours.parent}:{theirs.parent}"}
    assert [subprocess.call([it], env=environment) for it in programs] == [1, 2]


def test_the_newest_glibc_is_found(link, tmp_path):
    link("old/a.so", '#include <stdio.h>\nvoid f() { puts("a"); }')
    assert system_libraries.needed_glibc(tmp_path) < (2, 25)
    link("new/b.so", "#include <sys/random.h>\nint f(char *it) { return getentropy(it, 1); }")
    assert system_libraries.needed_glibc(tmp_path) == (2, 25)


def test_the_window_asks_only_for_what_is_expected_or_bundled_by_that_name(link, tmp_path):
    asked = ALWAYS | FOR_X11 | FOR_WAYLAND
    others = [it for it in asked if not system_libraries.ON_EVERY_DESKTOP.fullmatch(it)]
    offered = {name: link(name, "") for name in others}
    program = link("plugin.so", "", *offered.values())
    system_libraries.rename(tmp_path)
    assert system_libraries.to_bundle([program], offered) == set(others)
