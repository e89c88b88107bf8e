import json
import math

import pytest

from tests.desk import NOTES, Desk, posix_only


@pytest.fixture(scope="module")
def notes(tmp_path_factory):
    desk = Desk(tmp_path_factory.mktemp("notes")).write(NOTES | {"cut.pdf": "%PDF-", "x.tmp": "y"})
    assert desk.run("index", desk.folder).returncode == 0
    return desk


def test_json_has_the_promised_shape(notes):
    answer = notes.json("search", "hadoop -flour")
    assert (answer["query"], answer["total"]) == ("hadoop -flour", 5)
    assert answer["elapsed_ms"] > 0
    hit = answer["hits"][-1]
    assert hit["path"] == str(notes.folder / "intro.txt")
    assert (hit["member"], hit["exact"], hit["page"]) == (None, False, None)
    assert hit["snippet"] == NOTES["intro.txt"]
    (component,) = hit["components"]
    hadoop, flour = component["terms"]
    assert (hadoop["term"], hadoop["negated"], hadoop["count"]) == ("hadoop", False, 0)
    assert {"spark", "mapreduce"} <= {via["word"] for via in hadoop["via"]}
    assert (flour["negated"], flour["membership"]) == (True, 1)
    assert hit["score"] == pytest.approx(math.prod(t["membership"] for t in component["terms"]))


def test_a_batch_goes_on_after_a_mistake(notes):
    result = notes.run(
        "search", "-", "--json", "--limit", 1, stdin="flour\r\n(a OR\n\ndir:/a\0b\nzebra\n"
    )
    found, mistake, blank, with_nul, nothing = map(json.loads, result.stdout.splitlines())
    assert (found["query"], len(found["hits"])) == ("flour", 1)
    assert mistake["error"] == {"message": "A word is missing after “OR”", "position": 5}
    assert "error" in blank
    assert "error" in with_nul
    assert (nothing["total"], result.returncode) == (0, 0)


@pytest.mark.parametrize(
    ("arguments", "status", "said"),
    [
        (["search", "hadoop"], 0, "related through "),
        (["search", "-hadoop", "--exact"], 0, "9 results"),
        (["search", "hadoop", "spark", "--explain", "--weak"], 0, "hadoop: not in the file"),
        (["search", "hadoop", "--model", "textbook"], 0, "1.00"),
        (["search", "zebra"], 1, "No results"),
        (["search", "size:big"], 2, "position 5"),
        (["search", "a", "--limit", "-1"], 2, "“-1” is not a whole number"),
        (["search", " ".join(f"(a{n} OR b{n})" for n in range(13))], 2, "4,096"),
        (["related", "hadoop"], 0, "spark"),
        (["related", "?"], 2, "no word"),
        (["index", "/no/such/folder"], 2, "does not exist"),
        (["forget", "/no/such/folder"], 2, "is not watched"),
        (["status"], 0, "damaged"),
    ],
)
@pytest.mark.slow
def test_exit_status_and_message(notes, arguments, status, said):
    result = notes.run(*arguments)
    assert result.returncode == status
    assert said in result.stdout + result.stderr


@pytest.mark.parametrize(
    ("name", "said"),
    [
        ("intro.txt", "It is result 5 of 5."),
        ("cake.txt", "It is not a result."),
        ("x.tmp", "The exclusion “*.[Tt][Mm][Pp]” leaves it out."),
        ("../home/settings.json", "outside the folders"),
        ("nothing.txt", "no such file"),
    ],
)
@pytest.mark.slow
def test_explain_has_an_answer_for_any_file(notes, name, said):
    assert said in notes.run("explain", "hadoop", notes.folder / name).stdout


def test_paths(notes):
    paths = [str(notes.folder / name) for name in notes.hits("flour")]
    assert notes.run("search", "flour", "--paths").stdout.splitlines() == paths
    assert notes.run("search", "flour", "--paths", "-0").stdout.split("\0") == [*paths, ""]


def test_status(notes):
    status = notes.json("status")
    assert status["documents"] == 13
    assert status["folders"] == [{"path": str(notes.folder), "online": True}]
    assert [(it["path"], it["reason"]) for it in status["problems"]] == [
        (str(notes.folder / "cut.pdf"), "damaged")
    ]


@pytest.mark.parametrize("arguments", [["search", "flour"], ["index"], ["status"]])
@pytest.mark.slow
def test_commands_do_not_import_qt(notes, arguments):
    imports = notes.run(*arguments, PYTHONPROFILEIMPORTTIME="1").stderr
    assert "numpy" in imports
    assert "PySide6" not in imports


@pytest.mark.slow
def test_the_sample_leaves_nothing_behind(desk):
    scratch = desk.root / "scratch"
    scratch.mkdir()
    result = desk.run("--sample", "search", '"big data" AND hadoop', "--paths", TMPDIR=str(scratch))
    assert "An Introduction to Big Data" in "".join(result.stdout.splitlines()[:3])
    assert "Recipes" not in result.stdout
    assert "Travel" not in result.stdout
    assert not desk.home.data.exists()
    assert not list(scratch.iterdir())


@posix_only
@pytest.mark.slow
def test_names_and_text_cannot_command_the_terminal(desk):
    desk.index({"a\x1b[2Jb\n.txt": "alarm \x1b]0;title\x07 \x9b31m and more ordinary words here"})
    for arguments in (["--explain"], ["--paths"], ["--json"]):
        output = desk.run("search", "name:txt", *arguments).stdout
        assert "[2Jb" in output
        assert not set(output) & set("\x1b\x07\x9b")
