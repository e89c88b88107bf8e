"""Runs the manual's examples."""

import json
import re
import shutil
import subprocess
import sys

import pytest

from fuzzydesk.userdata.sample import sample_folder
from tests.desk import PROJECT, Desk, posix_only

PAGES = {path.name: path for path in [PROJECT / "README.md", *PROJECT.glob("docs/*.md")]}
TEXTS = {name: path.read_text("utf-8") for name, path in PAGES.items()}
QUERIES = re.findall(r"^\| `(.+?)` \| .* \| (.+) \|$", TEXTS["queries.md"], re.MULTILINE)


@pytest.fixture(scope="module")
def sample(tmp_path_factory):
    desk = Desk(tmp_path_factory.mktemp("sample"))
    shutil.copytree(sample_folder(), desk.folder, dirs_exist_ok=True)
    return desk.index()


@pytest.mark.parametrize(("query", "first"), QUERIES)
def test_each_query_finds_what_the_manual_says(sample, query, first):
    assert next(iter(sample.hits(query).values())).name == first


@posix_only
@pytest.mark.parametrize("page", ["README.md", "command-line.md"])
@pytest.mark.slow
def test_each_command_succeeds(desk, hub, page):
    shutil.copytree(sample_folder(), desk.root / "Documents")
    commands = re.findall(r"^\$ (.*)", TEXTS[page], re.MULTILINE)
    assert commands
    program = f'fuzzydesk() {{ "{sys.executable}" -m fuzzydesk "$@"; }}'
    script = "\n".join(["set -eo pipefail", program, "set -x", *commands])
    environment = {**desk.environment, "HOME": str(desk.root)}
    result = subprocess.run(
        ["bash", "-c", script], env=environment, capture_output=True, check=False
    )
    assert result.returncode == 0, result.stderr.decode()


def test_the_json_example_has_the_real_keys(sample):
    def keys(value):
        if isinstance(value, dict):
            return {key: keys(inner) for key, inner in value.items()}
        return keys(value[-1]) if value and isinstance(value, list) else None

    example = json.loads(re.search(r"```json\n(.*?)```", TEXTS["command-line.md"], re.DOTALL)[1])
    assert keys(example) == keys(sample.json("search", "hadoop", "--limit", 5))


@pytest.mark.parametrize("page", PAGES)
def test_links_lead_somewhere(page):
    targets = re.findall(r"\]\((?!https:)([^)#]+)", TEXTS[page])
    assert [target for target in targets if not (PAGES[page].parent / target).exists()] == []
