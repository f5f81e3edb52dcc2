import pytest

from mptgen import files
from mptgen.errors import InputError


def visible(folder):
    return sorted(path.name for path in folder.iterdir() if path.name != files.LEDGER)


def test_an_output_is_written_into_new_folders_and_replaced(tmp_path):
    path = tmp_path / "a" / "b" / "out.txt"
    files.write_text(path, "ε\n")
    assert path.read_bytes() == "ε\n".encode()
    files.write_text(path, "two")
    assert path.read_text() == "two"
    assert visible(path.parent) == ["out.txt"]


@pytest.mark.parametrize("stop", [RuntimeError, KeyboardInterrupt])
@pytest.mark.parametrize("earlier", [False, True])
def test_an_interrupted_write_leaves_what_was_there(tmp_path, stop, earlier):
    path = tmp_path / "out.txt"
    if earlier:
        files.write_text(path, "whole")
    with pytest.raises(stop), files.writing(path) as scratch:
        scratch.write_text("half")
        raise stop
    assert visible(tmp_path) == ["out.txt"] * earlier
    if earlier:
        assert path.read_text() == "whole"
        files.write_text(path, "still replaceable")


@pytest.mark.parametrize("text", ["mine", ""])
@pytest.mark.parametrize("written_first", [False, True])
def test_a_foreign_or_edited_file_is_never_replaced(tmp_path, text, written_first):
    path = tmp_path / "out.txt"
    if written_first:
        files.write_text(path, "generated")
    path.write_text(text)
    with pytest.raises(InputError, match="did not write it or it was edited"):
        files.write_text(path, "new")
    assert path.read_text() == text


def test_a_link_to_a_foreign_file_is_refused(tmp_path, write):
    target, link = write("data.csv", "mine"), tmp_path / "out.csv"
    link.symlink_to(target)
    with pytest.raises(InputError):
        files.write_text(link, "new")
    assert target.read_text() == "mine"


@pytest.mark.parametrize("name", [".", "file/below.txt", "x" * 300])
def test_a_place_that_cannot_be_written_is_a_message(tmp_path, write, name):
    write("file", "mine")
    with pytest.raises(InputError):
        files.write_text(tmp_path / name, "new")
    assert visible(tmp_path) == ["file"]


def test_text_is_read_without_its_byte_order_mark(write):
    assert files.read_text(write("a.yaml", "\ufeffa: 1\r\n")) == "a: 1\n"


@pytest.mark.parametrize(
    ("content", "message"),
    [(b"\xe9", "not UTF-8"), (b"a" * 1_000_001, "larger than"), (None, "cannot be read")],
    ids=["encoding", "size", "absent"],
)
def test_unreadable_text_is_a_message(tmp_path, content, message):
    path = tmp_path / "a.yaml"
    if content:
        path.write_bytes(content)
    with pytest.raises(InputError, match=message):
        files.read_text(path)
