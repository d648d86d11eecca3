import pytest

from tests.helpers import command, rows, write

CARD = (
    "\ufeff---\r\nversion: 1.10 # kept\r\nlanguage: [no]\r\n---\r\n# Title  \r\n\r\n"
    "| subset | test | topic |\r\n|---|--:|---|\r\n| `alpha` | 99 | 99 things |\r\n| `beta` | 8 | others |\r\n"
)


def folder(tmp_path, card=CARD):
    write(tmp_path / "alpha" / "test.jsonl", rows(12))
    write(tmp_path / "beta" / "test.jsonl", rows(8, seed=1))
    return write(tmp_path / "README.md", card.encode())


def test_write_changes_only_sizes_and_the_section(tmp_path):
    path = folder(tmp_path)
    assert "| 12 |" in command("card", tmp_path).stdout and path.read_bytes() == CARD.encode()
    assert command("card", tmp_path, "--write").exit_code == 0
    first = path.read_bytes().decode()
    assert first.startswith(CARD.replace("| 99 |", "| 12 |")) and "data hash" in first
    assert command("check", tmp_path, "--select", "card-mismatch").exit_code == 0
    write(path, (first + "After the section.\r\n").encode())
    assert "up to date" in command("card", tmp_path, "--write").stdout
    write(tmp_path / "beta" / "test.jsonl", rows(8, seed=2))
    command("card", tmp_path, "--write")
    second = path.read_bytes().decode()
    assert second.count("## Integrity") == 1 and second.endswith("After the section.\r\n")
    assert not second.startswith(first)


def test_broken_markers_leave_the_card_alone(tmp_path):
    path = folder(tmp_path, card := CARD + "<!-- benchlint:start -->\r\nMy own text.\r\n")
    assert command("card", tmp_path, "--write").exit_code == 2
    assert path.read_bytes() == card.encode()


def test_a_sample_is_never_written():
    assert command("card", "sample:heritage-draft", "--write").exit_code == 2


@pytest.mark.parametrize("quoted", ["`{}` my text `{}`\r\n", "```\r\n{}\r\nmy text\r\n{}\r\n```\r\n"])
def test_markers_quoted_as_code_are_the_authors_text(tmp_path, quoted):
    path = folder(tmp_path, card := quoted.format("<!-- benchlint:start -->", "<!-- benchlint:end -->"))
    command("card", tmp_path, "--write")
    assert path.read_bytes().startswith(card.encode()) and b"## Integrity" in path.read_bytes()
    assert "up to date" in command("card", tmp_path, "--write").stdout


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("beta/test.jsonl", b"{broken\n"),
        ("README.md", CARD.encode("utf-16")),
        ("benchlint-fix.json", b'{"filters": [{}]}'),
    ],
)
def test_a_card_that_would_come_out_false_or_broken_is_left_alone(tmp_path, name, content):
    path = folder(tmp_path)
    write(tmp_path / name, content)
    before, done = path.read_bytes(), command("card", tmp_path, "--write")
    assert done.exit_code == 2 and name in done.stderr and path.read_bytes() == before


@pytest.mark.parametrize(
    "places", [({"subset": "Art & Design"}, {"subset": "_x"}), ({"subset": "a"}, {}), ({"split": "test"}, {})]
)
def test_a_new_card_passes_its_own_check(tmp_path, places):
    write(tmp_path / "items.jsonl", [*rows(12, **places[0]), *rows(8, seed=1, **places[1])])
    assert "Still to mend" not in command("card", tmp_path, "--write").output
    assert command("check", tmp_path, "--select", "card-mismatch").exit_code == 0
