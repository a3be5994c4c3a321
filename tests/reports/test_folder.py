"""What a report may replace and delete in its folder."""

import errno
import hashlib
import json
import tempfile
import zipfile
from pathlib import Path

import pytest

from verify.errors import InputError
from verify.reports.folder import MANIFEST, Folder

PAGE = b"<!-- Written by bethe-verify report, which replaces this file on its next run. -->\n\n# A page\n"
OLD = {"README.md": PAGE, "a.md": PAGE, "results.json": b"{}", "certificates/a.json": b"1", "figures/a.part-1.svg": b""}
NEW = {"README.md": PAGE + b"new", "b.md": PAGE, "results.json": b"[]", "certificates/b.json": b"2"}


def report(folder, contents, is_whole=False):
    with Folder(folder, is_whole).claimed():
        return Folder(folder, is_whole).write(contents)


def claim(folder, *names, is_whole=False):
    with Folder(folder, is_whole).claimed(names):
        pass


@pytest.fixture
def out(tmp_path):
    report(tmp_path / "out", OLD)
    return tmp_path / "out"


def list_in_manifest(out, *names, **changes):
    data = json.loads((out / MANIFEST).read_text())
    (out / MANIFEST).write_text(json.dumps(data | {"files": data["files"] | dict.fromkeys(names, "0")} | changes))


def test_stale_files_go_and_the_users_stay(out, snapshot):
    own = {"notes.md": b"mine", "figures/own.svg": b"mine", "certificates/own.json": b"mine"}
    for name, data in own.items():
        (out / name).write_bytes(data)
    report(out, NEW)
    found = snapshot(out)
    hashes = {name: hashlib.sha256(data).hexdigest() for name, data in NEW.items()}
    assert json.loads(found.pop(MANIFEST)) == {"format": 2, "whole_paper": False, "files": hashes}
    assert found == NEW | own


@pytest.mark.parametrize("name", ["README.md", "results.json", MANIFEST])
def test_a_users_file_is_refused_before_the_audit(tmp_path, name):
    (tmp_path / name).write_text("mine")
    with pytest.raises(InputError, match=name):
        claim(tmp_path, "README.md", "results.json")


def test_a_users_file_in_the_way_of_a_new_page_changes_nothing(out, snapshot):
    folder = Folder(out, is_whole=False)
    (out / "b.md").write_text("mine")
    before = snapshot(out)
    with pytest.raises(InputError, match=r"b\.md was not written by a report"):
        folder.write(NEW)
    assert snapshot(out) == before


@pytest.mark.parametrize("name", OLD)
def test_an_edited_file_is_refused_by_name_whether_it_would_be_replaced_or_deleted(out, snapshot, name):
    (out / name).write_bytes(OLD[name] + b"my note")
    before = snapshot(out)
    with pytest.raises(InputError, match=f"{Path(name).name} has been edited"):
        claim(out)
    with pytest.raises(InputError, match="has been edited"):
        Folder(out, is_whole=False).write(NEW)
    assert snapshot(out) == before


def test_a_missing_file_and_other_line_endings_are_no_edits(out, snapshot):
    before = snapshot(out)
    (out / "certificates/a.json").unlink()
    (out / "a.md").write_bytes(PAGE.replace(b"\n", b"\r\n"))
    assert report(out, OLD) is None
    assert snapshot(out) == before


def test_a_manifest_of_format_1_opens_and_its_pages_are_kept(out, snapshot):
    (out / MANIFEST).write_text(json.dumps({"format": 1, "whole_paper": False, "files": [*OLD, "c.md"]}))
    (out / "a.md").write_bytes(PAGE + b"my note")
    (out / "c.md").write_bytes(b"all mine")
    with zipfile.ZipFile(report(out, NEW)) as archive:
        assert {name: archive.read(name) for name in archive.namelist()} == {
            "README.md": PAGE,
            "a.md": PAGE + b"my note",
        }
    assert snapshot(out).keys() == {*NEW, MANIFEST, "c.md", "earlier-pages.zip"}
    assert report(out, OLD) is None


@pytest.mark.slow
def test_a_second_run_is_kept_out_until_the_first_ends(out, cli):
    with Folder(out, is_whole=False).claimed():
        done = cli("report", "lemma-22", "--out", out)
        assert done.returncode == 2 and "in use by another run" in done.stderr
        with pytest.raises(InputError, match="in use by another run"):
            claim(out)
    report(out, NEW)


def test_the_drafts_of_a_killed_run_are_cleared_and_no_others(out, snapshot):
    (out / ".thesis.odt.7.draft").touch()
    before = snapshot(out)
    for name in (".a.md.77.draft", ".manifest.json.77.draft", "certificates/.a.json.77.draft", ".lock"):
        (out / name).touch()
    claim(out)
    assert snapshot(out) == before


def test_a_run_that_fails_leaves_no_new_folder(tmp_path):
    with pytest.raises(ZeroDivisionError), Folder(tmp_path / "out", is_whole=False).claimed():
        raise ZeroDivisionError
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize(
    "name", ["../x.md", "certificates/../../x.md", "{outside}/x.md", "..\\x.md", "a.py", "", ".md"]
)
def test_a_manifest_cannot_name_any_other_path(out, name):
    (out.parent / "x.md").write_bytes(PAGE)
    list_in_manifest(out, name.format(outside=out.parent))
    with pytest.raises(InputError, match="not a report's manifest"):
        report(out, NEW)
    assert (out.parent / "x.md").exists()


def test_a_manifest_of_another_format_is_refused(out):
    list_in_manifest(out, format=3)
    with pytest.raises(InputError, match="format 1"):
        claim(out)


def test_a_link_does_not_lead_out_of_the_folder(out):
    (out / "certificates").rename(out.parent / "elsewhere")
    (out / "certificates").symlink_to(out.parent / "elsewhere")
    with pytest.raises(InputError, match="is a link"):
        report(out, NEW)
    assert (out.parent / "elsewhere/a.json").exists()


def test_a_partial_report_does_not_replace_a_whole_one(out):
    report(out, NEW, is_whole=True)
    with pytest.raises(InputError, match="whole paper"):
        claim(out)
    report(out, OLD, is_whole=True)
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
        report(out, NEW)
    assert snapshot(out) == before


def test_the_next_run_finishes_an_interrupted_tidying(out, snapshot, monkeypatch):
    def interrupted(path):
        raise KeyboardInterrupt

    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(Path, "unlink", interrupted)
        report(out, NEW)
    report(out, NEW)
    assert snapshot(out).keys() == {*NEW, MANIFEST}


def test_a_read_only_folder_is_refused_before_the_audit(out, monkeypatch):
    def denied(dir):  # permissions would not stop root
        raise PermissionError(errno.EACCES, "Permission denied")

    monkeypatch.setattr(tempfile, "TemporaryFile", denied)
    with pytest.raises(InputError, match=r"cannot write in .*out: Permission denied"):
        claim(out / "inner")


@pytest.mark.parametrize("place", [".", "README.md", "README.md/inner"])
def test_the_command_refuses_in_one_line_without_running_the_claims(cli_here, tmp_path, snapshot, place):
    (tmp_path / "README.md").write_text("mine")
    (tmp_path / "claims.py").write_text("open('ran', 'w').close()")
    before = snapshot(tmp_path)
    done = cli_here("report", "--out", place, "--file", "claims.py", cwd=tmp_path)
    assert (done.returncode, done.stdout, done.stderr.count("\n")) == (2, "", 1)
    assert "README.md" in done.stderr
    assert snapshot(tmp_path) == before
