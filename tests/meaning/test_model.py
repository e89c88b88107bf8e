"""Getting the model, doing without it, and keeping off the network."""

import json
import shutil
import subprocess
import sys

import pytest

from fuzzydesk.meaning.model import NAME, REVISION, TOKENIZER, WEIGHTS
from tests import faults
from tests.desk import linux_only, wait_until
from tests.meaning.papers import PAPERS

pytestmark = pytest.mark.slow


def test_it_is_fetched_once_and_only_when_asked_for(desk, hub):
    result = desk.write(PAPERS).run("index", desk.folder)
    assert "`fuzzydesk meaning on` (24 MB from huggingface.co)" in result.stderr
    assert desk.run("index").stderr == ""
    assert (desk.json("status")["meaning"], hub.requests) == (None, [])
    assert desk.run("meaning", "on").returncode == 0
    assert [REVISION in path for path in hub.requests] == [True, True]
    desk.run("meaning", "off")
    assert "meaning on" not in desk.run("index").stderr
    shutil.rmtree(desk.home.cache)
    desk.run("meaning", "on")
    desk.run("index")
    assert desk.json("search", "lease")["hits"][0]["path"].endswith("scan02.txt")
    assert len(hub.requests) == 2


@pytest.mark.parametrize(
    ("change", "said"),
    [
        (lambda data: data[:-1], "fails its checksum"),
        (lambda data: data + b"x", "fails its checksum"),
        (lambda _: b"<html>Sign in to the hotel's network</html>", "fails its checksum"),
        (lambda _: None, "could not be fetched"),
    ],
)
def test_a_bad_download_changes_nothing(desk, hub, change, said):
    hub.change = change
    result = desk.run("meaning", "on")
    assert (result.returncode, said in result.stderr) == (2, True)
    assert (desk.json("status")["meaning"], desk.home.models.exists()) == (None, False)


def test_without_a_network_it_says_so(desk):
    result = desk.run("meaning", "on")
    assert (result.returncode, "could not be fetched" in result.stderr) == (2, True)
    assert "Traceback" not in result.stderr


def test_it_is_taken_from_a_copy_of_its_repository(desk, model):
    source = desk.root / "repository"
    assert "is not a folder" in desk.run("meaning", "on", "--model", source).stderr
    (source / "onnx").mkdir(parents=True)
    shutil.copy(model / WEIGHTS.name, source / WEIGHTS.path)
    assert "has no tokenizer.json" in desk.run("meaning", "on", "--model", source).stderr
    (source / TOKENIZER.path).write_text("{}")
    assert "fails its checksum" in desk.run("meaning", "on", "--model", source).stderr
    shutil.copy(model / TOKENIZER.name, source / TOKENIZER.path)
    assert desk.run("meaning", "on", "--model", source).returncode == 0
    shutil.rmtree(source)
    assert desk.index(PAPERS).strong("lease") == ["scan02.txt"]


@pytest.mark.parametrize(
    ("harm", "said"), [("cut", "is damaged"), ("delete", "is missing"), ("runtime", "runtime")]
)
def test_all_else_works_without_it_and_the_status_says_why(desk, model, harm, said):
    desk.with_meaning(model).index(PAPERS)
    weights = desk.home.models / NAME / WEIGHTS.name
    if harm == "runtime":
        desk.in_every_process(faults.no_model_runtime)
    else:
        weights.write_bytes(b"x") if harm == "cut" else weights.unlink()
    result = desk.write({"new.txt": "A xylophone."}).run("index")
    assert (result.returncode, said in result.stderr) == (0, True)
    assert desk.json("search", "xylophone")["strong"] == 1
    assert desk.json("search", "lease")["total"] == 0
    assert said in desk.run("search", "lease").stderr
    assert desk.run("related", "hadoop").returncode == 0
    state = desk.json("status")["meaning"]
    assert (state["pending"], said in state["problem"]) == (1, True)
    assert said in desk.run("status").stdout


def test_a_running_watch_takes_up_a_mended_model(desk, model, hub):
    desk.with_meaning(model)
    (desk.home.models / NAME / WEIGHTS.name).write_bytes(b"x")
    desk.write(PAPERS).watch()
    assert hub.requests == []
    desk.run("meaning", "on")
    wait_until(lambda: desk.strong("lease") == ["scan02.txt"])


def test_the_sample_has_the_users_model_and_a_case_for_it(desk, model):
    assert not any(
        "scan0017" in it["path"] and not it["weak"]
        for it in desk.json("--sample", "search", "car insurance")["hits"]
    )
    desk.run("meaning", "on", "--model", model)
    answer = desk.json("--sample", "search", "car insurance")
    assert (answer["strong"], answer["hits"][0]["path"].endswith("scan0017.pdf")) == (1, True)


@linux_only
@pytest.mark.skipif(not shutil.which("strace"), reason="needs strace")
def test_nothing_touches_the_network_or_leaves_a_device_id(desk, model):
    """At the level of system calls, as the runtime's telemetry does not go through Python."""
    house, log = desk.root / "house", desk.root / "calls"
    house.mkdir()
    environment = {
        k: v for k, v in desk.environment.items() if not k.startswith(("XDG_", "ORT_", "CI"))
    }
    environment |= {"HOME": str(house), "ORT_DISABLE_TELEMETRY": "0"}
    desk.write(PAPERS)
    for words in (
        ["meaning", "on", "--model", model],
        ["index", desk.folder],
        ["status"],
        ["search", "lease", "--json"],
    ):
        command = [
            "strace",
            "-f",
            "-e",
            "trace=%network,execve",
            "-o",
            log,
            sys.executable,
            "-m",
            "fuzzydesk",
            *words,
        ]
        output = subprocess.run(command, env=environment, check=True, capture_output=True).stdout
        calls = log.read_text()
        assert "execve" in calls
        assert [it for it in calls.splitlines() if "AF_INET" in it] == []
    assert json.loads(output)["strong"] == 1
    assert list(house.iterdir()) == []
