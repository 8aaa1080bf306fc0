import os

import pytest

from factbound.guard.errors import FactboundError
from factbound.guard.locations import locate
from factbound.scoring.files import refuse_overwrite, whole_file


@pytest.fixture(params=["disk", "url"])
def place(request, tmp_path):
    return str(tmp_path / "new/out") if request.param == "disk" else f"memory://{tmp_path.name}/out"


def test_a_file_gets_its_name_only_when_whole(place):
    with whole_file(place) as file:
        file.write(b"whole")
        assert not locate(place).exists()
    assert locate(place).read_bytes() == b"whole"


def test_an_interrupted_write_keeps_the_old_file_and_leaves_no_draft(place):
    with whole_file(place) as file:
        file.write(b"old")
    with pytest.raises(KeyboardInterrupt), whole_file(place) as file:
        file.write(b"half")
        raise KeyboardInterrupt
    assert [(path.name, path.read_bytes()) for path in locate(place).parent.iterdir()] == [("out", b"old")]


def test_a_private_file_is_never_readable_by_others(tmp_path):
    with whole_file(tmp_path / "out", private=True) as file:
        assert os.fstat(file.fileno()).st_mode & 0o777 == 0o600
    assert (tmp_path / "out").stat().st_mode & 0o777 == 0o600


def test_a_link_is_written_through(tmp_path):
    (tmp_path / "link").symlink_to(tmp_path / "target")
    with whole_file(tmp_path / "link") as file:
        file.write(b"new")
    assert (tmp_path / "target").read_bytes() == b"new"


@pytest.mark.parametrize(
    ("outputs", "inputs", "message"),
    [
        (["./in"], ["in"], "would overwrite the input"),
        (["soft"], ["in"], "would overwrite the input"),
        (["hard"], ["in"], "would overwrite the input"),
        (["memory://a/b"], ["memory://a/b"], "would overwrite the input"),
        (["folder/new"], ["folder"], "lies in the input folder"),
        (["new", "./new"], [], "two outputs"),
        (["folder"], [], "a folder or a device"),
        (["pipe"], [], "a folder or a device"),
    ],
)
def test_an_output_that_would_destroy_something_is_refused(tmp_path, monkeypatch, outputs, inputs, message):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "in").touch()
    (tmp_path / "folder").mkdir()
    (tmp_path / "soft").symlink_to("in")
    (tmp_path / "hard").hardlink_to("in")
    os.mkfifo("pipe")
    refuse_overwrite(["folder2/new", None], ["in", "folder", "memory://a/b", None])
    with pytest.raises(FactboundError, match=message):
        refuse_overwrite(outputs, inputs)
