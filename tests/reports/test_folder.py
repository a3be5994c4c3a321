"""What a report may replace and delete in its folder."""

import errno
import json
import tempfile
from pathlib import Path

import pytest

from verify.errors import InputError
from verify.reports.folder import MANIFEST, Folder
from verify.reports.markdown import document

PAGE = document(["# A page"]).encode()
OLD = {"README.md": PAGE, "a.md": PAGE, "results.json": b"{}", "certificates/a.json": b"1", "figures/a.part-1.svg": b""}
NEW = {"README.md": PAGE + b"new", "b.md": PAGE, "results.json": b"[]", "certificates/b.json": b"2"}


@pytest.fixture
def out(tmp_path):
    Folder(tmp_path / "out", is_whole=False).write(OLD)
    return tmp_path / "out"


def list_in_manifest(out, *names, **changes):
    data = json.loads((out / MANIFEST).read_text())
    (out / MANIFEST).write_text(json.dumps(data | {"files": [*data["files"], *names]} | changes))


def test_stale_files_go_and_the_users_stay(out, snapshot):
    own = {"notes.md": b"mine", "figures/own.svg": b"mine", "certificates/own.json": b"mine"}
    for name, data in own.items():
        (out / name).write_bytes(data)
    Folder(out, is_whole=False).write(NEW)
    found = snapshot(out)
    assert json.loads(found.pop(MANIFEST)) == {"format": 1, "whole_paper": False, "files": sorted(NEW)}
    assert found == NEW | own


@pytest.mark.parametrize("name", ["README.md", "results.json", "errata.md", "lemma-11.md", MANIFEST])
def test_a_users_file_is_refused_before_the_audit(tmp_path, name):
    (tmp_path / name).write_text("mine")
    with pytest.raises(InputError, match=name):
        Folder(tmp_path, is_whole=True)


def test_a_users_file_in_the_way_of_a_new_page_changes_nothing(out, snapshot):
    folder = Folder(out, is_whole=False)
    (out / "b.md").write_text("mine")
    before = snapshot(out)
    with pytest.raises(InputError, match=r"b\.md was not written by a report"):
        folder.write(NEW)
    assert snapshot(out) == before


def test_a_page_that_the_user_has_replaced_is_theirs(out):
    (out / "a.md").write_text("mine")
    Folder(out, is_whole=False).write(NEW)
    assert (out / "a.md").read_text() == "mine"
    (out / "README.md").write_text("mine")
    with pytest.raises(InputError, match="README"):
        Folder(out, is_whole=False)


def test_a_damaged_or_missing_certificate_is_written_anew(out, snapshot):
    before = snapshot(out)
    (out / "certificates/a.json").write_text("damaged")
    (out / "a.md").unlink()
    Folder(out, is_whole=False).write(OLD)
    assert snapshot(out) == before


@pytest.mark.parametrize(
    "name", ["../x.md", "certificates/../../x.md", "{outside}/x.md", "..\\x.md", "a.py", "", 1, []]
)
def test_a_manifest_cannot_name_any_other_path(out, name):
    (out.parent / "x.md").write_bytes(PAGE)
    list_in_manifest(out, name.format(outside=out.parent) if isinstance(name, str) else name)
    with pytest.raises(InputError, match="not a report's manifest"):
        Folder(out, is_whole=False).write(NEW)
    assert (out.parent / "x.md").exists()


def test_a_manifest_of_another_format_is_refused(out):
    list_in_manifest(out, format=2)
    with pytest.raises(InputError, match="format 1"):
        Folder(out, is_whole=False)


def test_a_link_does_not_lead_out_of_the_folder(out):
    (out / "certificates").rename(out.parent / "elsewhere")
    (out / "certificates").symlink_to(out.parent / "elsewhere")
    with pytest.raises(InputError, match="is a link"):
        Folder(out, is_whole=False).write(NEW)
    assert (out.parent / "elsewhere/a.json").exists()


def test_a_partial_report_does_not_replace_a_whole_one(out):
    Folder(out, is_whole=True).write(NEW)
    with pytest.raises(InputError, match="whole paper"):
        Folder(out, is_whole=False)
    Folder(out, is_whole=True).write(OLD)
    assert (out / "a.md").exists()


@pytest.mark.parametrize("fault", [OSError(errno.ENOSPC, "No space left on device"), KeyboardInterrupt()])
def test_a_full_disk_or_an_interrupt_leaves_the_old_report_whole(out, snapshot, monkeypatch, fault):
    before, write = snapshot(out), Path.write_bytes

    def failing(path, data):
        write(path, data[:1])
        if "b.json" in path.name:
            raise fault

    monkeypatch.setattr(Path, "write_bytes", failing)
    with pytest.raises(type(fault)):
        Folder(out, is_whole=False).write(NEW)
    assert snapshot(out) == before


def test_the_next_run_finishes_an_interrupted_tidying(out, snapshot, monkeypatch):
    def interrupted(path):
        raise KeyboardInterrupt

    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(Path, "unlink", interrupted)
        Folder(out, is_whole=False).write(NEW)
    Folder(out, is_whole=False).write(NEW)
    assert snapshot(out).keys() == {*NEW, MANIFEST}


def test_a_read_only_folder_is_refused_before_the_audit(out, monkeypatch):
    def denied(dir):  # permissions would not stop root
        raise PermissionError(errno.EACCES, "Permission denied")

    monkeypatch.setattr(tempfile, "TemporaryFile", denied)
    with pytest.raises(InputError, match=r"cannot write in .*out: Permission denied"):
        Folder(out / "inner", is_whole=True)


@pytest.mark.parametrize("place", [".", "README.md", "README.md/inner"])
def test_the_command_refuses_in_one_line_without_running_the_claims(cli, tmp_path, snapshot, place):
    (tmp_path / "README.md").write_text("mine")
    (tmp_path / "claims.py").write_text("open('ran', 'w').close()")
    before = snapshot(tmp_path)
    done = cli("report", "--out", place, "--file", "claims.py", cwd=tmp_path)
    assert (done.returncode, done.stdout, done.stderr.count("\n")) == (2, "", 1)
    assert "README.md" in done.stderr
    assert snapshot(tmp_path) == before
