import json
from importlib import metadata
from pathlib import Path

import notices
import pytest
from licensing import texts_for


@pytest.fixture
def ship(tmp_path):
    """Ships every file of a package that is made up, and gives the notices."""

    def ship(files, licence="MIT", libraries=(), strays=()):
        about = tmp_path / "thing-1.dist-info"
        files = {tmp_path / name.replace("@", about.name): text for name, text in files.items()}
        files[about / "METADATA"] = f"Name: thing\nVersion: 1\nLicense-Expression: {licence}\n"
        names = [it.relative_to(tmp_path).as_posix() for it in [*files, about / "RECORD"]]
        files[about / "RECORD"] = "\n".join(names)
        for path, text in files.items():
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_text(text)
        shipment = notices.Shipment([*files, *strays], {it: tmp_path / it for it in libraries})
        notices.write(shipment, [metadata.Distribution.at(about)], tmp_path / "notices")
        return (tmp_path / "notices").read_text("utf-8")

    return ship


LICENSED = {"thing.py": "", "@/licenses/deep/LICENSE": "Copyright Jo"}


def with_crate(name, licence, scope="required"):
    crate = {"name": name, "version": "2", "purl": f"pkg:cargo/{name}@2", "author": "Al Smith"}
    crate |= {"scope": scope, "licenses": [{"expression": licence}]}
    return LICENSED | {"thing.so": "", "@/sboms/a.json": json.dumps({"components": [crate]})}


def test_a_package_brings_its_files_its_crates_and_their_libraries(ship):
    text = ship(with_crate("lz4-sys", "GPL-2.0-only OR BSL-1.0"), libraries=["libffi.so.8"])
    for expected in ("Copyright Jo", "Al Smith", "Boost Software", "Yann Collet", "Anthony Green"):
        assert expected in text
    assert "Lexbor" not in text


@pytest.mark.parametrize(
    ("files", "options", "fault"),
    [
        ({"thing.py": "", "thing/license.py": ""}, {}, "thing has no licence file"),
        (LICENSED, {"licence": "AGPL-3.0-only"}, "AGPL-3.0-only', which is not accepted"),
        (LICENSED, {"licence": ""}, "'', which is not accepted"),
        (LICENSED | {"thing.so": ""}, {}, "thing has compiled code"),
        (LICENSED, {"libraries": ["thing.libs/libx265-1a.so"]}, "libx265-1a.so has no notice"),
        (LICENSED, {"libraries": ["PySide6/Qt6Charts.dll"]}, "Qt6Charts.dll has no notice"),
        (LICENSED, {"strays": [Path(__file__)]}, "test_notices.py belongs to no package"),
        (with_crate("dark", "GPL-3.0-or-later"), {}, "crate dark 2 is under"),
        (with_crate("dark", "GPL-3.0-or-later", "excluded"), {}, "thing has compiled code"),
        (with_crate("unrar-sys", "MIT"), {}, "unrar-sys has no notice"),
    ],
)
def test_what_has_no_notice_or_is_under_the_gpl_stops_the_build(ship, files, options, fault):
    with pytest.raises(SystemExit, match=fault):
        ship(files, **options)


def test_real_packages_get_what_their_own_files_lack(tmp_path):
    import stop_words
    import whoosh

    shipment = notices.Shipment([Path(whoosh.__file__), Path(stop_words.__file__)])
    notices.write(shipment, metadata.distributions(), tmp_path / "notices")
    text = (tmp_path / "notices").read_text("utf-8")
    assert "PROVIDED BY MATT CHAPUT" in text
    assert "Creative Commons Attribution 4.0 International" in text


@pytest.mark.parametrize(
    ("expression", "texts"),
    [
        ("MIT OR Apache-2.0", {"MIT"}),
        ("GPL-2.0+ OR (MIT AND Zlib)", {"MIT", "Zlib"}),
        ("(GPL-2.0 OR MIT) AND Zlib", {"MIT", "Zlib"}),
        ("MIT OR Zlib AND GPL-2.0", {"MIT"}),
        ("(MIT OR Zlib) AND GPL-2.0", None),
        ("LGPL-3.0-or-later", {"LGPL-3.0", "terms-that-LGPL-3.0-builds-on"}),
        ("GPL-3.0-only WITH Classpath-exception-2.0", None),
        ("MIT License", None),
        ("(MIT", None),
        ("MIT AND", None),
    ],
)
def test_a_licence_is_chosen(expression, texts):
    assert texts_for(expression) == texts
