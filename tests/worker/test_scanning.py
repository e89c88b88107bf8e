"""A scan takes short cuts. It must find what trying every pattern on every path finds."""

import shutil
import subprocess

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from fuzzydesk.system.resources import built_in_exclusions
from fuzzydesk.userdata.home import Home
from fuzzydesk.userdata.settings import Settings
from fuzzydesk.worker.catalog import Catalog
from fuzzydesk.worker.scan.scope import Scope
from fuzzydesk.worker.scan.walk import scan

FOLDERS = ["", "old/", "old/new/", "new/", "new/old/", "a.log/", "new/node_modules/"]
NAMES = ["a.txt", "b.log", "old.txt", "#c", "d e", ".plan", "f.TMP", "id_rsa.pub", "g~"]
PARTS = ["old", "new", "*", "**", "*.log", "?.txt", "[ab].*", r"\#c", "d e", ".plan", "o*t"]
PATTERNS = st.builds(
    lambda start, parts, end: start + "/".join(parts) + end,
    st.sampled_from(["", "", "/", "!", "!/", " "]),
    st.lists(st.sampled_from(PARTS), min_size=1, max_size=3),
    st.sampled_from(["", "", "/", " "]),
)


def ignored_by_git(root, patterns, paths):
    git = [
        "git",
        f"--git-dir={root.parent / 'git'}",
        f"--work-tree={root}",
        "-c",
        "core.ignoreCase=false",
    ]
    if not (root.parent / "git").exists():
        subprocess.run([*git, "init", "-q", "--template="], check=True)
    (rules := root.parent / "rules").write_text("\n".join(patterns))
    command = [*git, "-c", f"core.excludesFile={rules}", "check-ignore", "--", *paths]
    return subprocess.run(
        command, cwd=root, capture_output=True, text=True, check=False
    ).stdout.splitlines()


@pytest.mark.skipif(not shutil.which("git"), reason="needs git")
@settings(max_examples=300)
@given(st.lists(PATTERNS, max_size=4))
@pytest.mark.slow
def test_a_scan_leaves_out_exactly_what_the_patterns_say(tmp_path, patterns):
    root, paths = tmp_path.resolve() / "files", [a + b for a in FOLDERS for b in NAMES]
    if not root.exists():
        for path in paths:
            (root / path).parent.mkdir(parents=True, exist_ok=True)
            (root / path).touch()
    home = Home.at(tmp_path / "home")
    scope = Scope(Settings(folders=[str(root)], exclusions=patterns), home)
    ignored = ignored_by_git(root, built_in_exclusions().splitlines() + patterns, paths)
    expected = {str(root / path) for path in paths if path not in ignored}
    assert set(scan(scope.roots, scope, set()).files.missing_from(Catalog())) == expected
    everything = (str(root / path) for path in paths)
    assert {path for path in everything if scope.includes(path, False)} == expected
