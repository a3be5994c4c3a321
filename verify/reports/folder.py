"""The folder of a report. Its manifest has a hash of each file written, and only such a file is replaced or deleted."""

import hashlib
import io
import json
import os
import re
import tempfile
import zipfile
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager, suppress
from itertools import count
from pathlib import Path

from verify import files
from verify.errors import InputError

MANIFEST, FORMAT = "manifest.json", 2
_STEM = r"[a-z0-9][a-z0-9_.-]*"
_OURS = re.compile(
    rf"README\.md|results\.json|report\.tex|style\.css|{_STEM}\.(?:md|html)"
    rf"|certificates/{_STEM}\.json|figures/{_STEM}\.(?:svg|pdf)"
)
_DRAFT = re.compile(r"\.(.+)\.\d+\.draft")
_FORMAT_1_MARK = b"<!-- Written by bethe-verify report,"
_INNER = ("certificates", "figures")

Hashes = Mapping[str, list[str]]  # while a run is under way, a file may be the old one or the new


def _hash(data: bytes) -> str:
    """Git may change the ends of lines at a checkout, which is no edit."""
    return hashlib.sha256(data.replace(b"\r\n", b"\n")).hexdigest()


def _manifest(hashes: Hashes, is_whole: bool) -> bytes:
    listed = {name: " ".join(dict.fromkeys(hashes[name])) for name in sorted(hashes)}
    return json.dumps({"format": FORMAT, "whole_paper": is_whole, "files": listed}, indent=2).encode() + b"\n"


class Folder:
    """Where a report is to go.

    A report on the whole default paper (`is_whole`) is replaced only by another such, so that a quick partial run
    cannot discard it.
    """

    def __init__(self, path: Path, is_whole: bool) -> None:
        self.path, self.is_whole = path, is_whole

    @contextmanager
    def claimed(self, names: Iterable[str] = ()) -> Iterator[None]:
        """Keep other runs out. Refuse at once what can be known before the audit, such as these files in the way."""
        self._refuse_unwritable()
        is_new = not self.path.exists()
        try:
            with files.sole_use(self.path):
                try:
                    self.refuse_foreign(names)
                    self._clear_drafts()
                    yield
                finally:
                    with suppress(OSError):  # Windows keeps a file that is open
                        (self.path / ".lock").unlink()
        finally:
            if is_new:
                with suppress(OSError):  # it is not empty
                    self.path.rmdir()

    def _refuse_unwritable(self) -> None:
        for folder in (self.path, *(self.path / name for name in _INNER)):
            nearest = next(place for place in (folder, *folder.parents) if os.path.lexists(place))
            if folder != self.path and folder.is_symlink():
                raise InputError(
                    f"{folder} is a link, and a report writes only inside its folder; choose another --out"
                )
            try:
                tempfile.TemporaryFile(dir=nearest).close()
            except OSError as error:
                raise InputError(f"cannot write in {nearest}: {error.strerror}") from None

    def _clear_drafts(self) -> None:
        """Under the lock, a draft can only be one that a killed run left."""
        for prefix in ("", *(f"{name}/" for name in _INNER)):
            for path in (self.path / prefix).glob(".*.draft"):
                found = _DRAFT.fullmatch(path.name)
                if found and (found[1] == MANIFEST or _OURS.fullmatch(prefix + found[1])):
                    path.unlink()

    def _listed(self) -> Hashes:
        """What the manifest lists. One of format 1 has no hashes."""
        path = self.path / MANIFEST
        if not os.path.lexists(path):
            return {}
        try:
            data = json.loads(files.read_text(path))
            entries, was_whole = data["files"], data["whole_paper"]
            is_valid = type(entries) is {1: list, FORMAT: dict}[data["format"]] and all(map(_OURS.fullmatch, entries))
            listed: Hashes = {name: entries[name].split() if data["format"] == FORMAT else [] for name in entries}
        except (ValueError, KeyError, TypeError, AttributeError, RecursionError):
            is_valid = False
        if not is_valid:
            raise InputError(f"{path} is not a report's manifest of format 1 or {FORMAT}; choose another --out")
        if was_whole and not self.is_whole:
            raise InputError(
                f"{self.path} holds a report on the whole paper, which this one would discard; choose another --out"
            )
        return listed

    def _written(self, listed: Hashes) -> dict[str, bytes]:
        """The files that an earlier report wrote here. One that has been edited since is refused."""
        written = {}
        for name, hashes in listed.items():
            path = self.path / name
            if path.is_symlink() or not path.is_file():
                continue
            data = path.read_bytes()
            if hashes and _hash(data) not in hashes:
                raise InputError(
                    f"{path} has been edited since it was written; move or delete it, or choose another --out"
                )
            if hashes or path.suffix != ".md" or data.startswith(_FORMAT_1_MARK):
                written[name] = data
        return written

    def refuse_foreign(self, names: Iterable[str]) -> dict[str, bytes]:
        """Refuse if a file that no report wrote has one of these names. Return the files that a report wrote."""
        written = self._written(self._listed())
        for name in names:
            if name not in written and os.path.lexists(self.path / name):
                raise InputError(f"{self.path / name} was not written by a report; move it, or choose another --out")
        return written

    def _archive(self, pages: Mapping[str, bytes]) -> Path:
        names = (self.path / f"earlier-pages{f'-{n}' if n > 1 else ''}.zip" for n in count(1))
        path, stream = next(name for name in names if not os.path.lexists(name)), io.BytesIO()
        with zipfile.ZipFile(stream, "w") as archive:
            for name, data in pages.items():
                archive.writestr(zipfile.ZipInfo(name), data, zipfile.ZIP_DEFLATED)
        files.write_whole({path: stream.getvalue()})
        return path

    def write(self, contents: Mapping[str, bytes]) -> Path | None:
        """Replace the earlier report. The manifest lists both reports' files until the new one is whole.

        A manifest of format 1 cannot show whether a page was edited. Its pages are kept in an archive, whose path is
        returned.
        """
        listed, written = self._listed(), self.refuse_foreign(contents)
        unsure = {name: data for name, data in written.items() if not listed[name] and name.endswith(".md")}
        archive = self._archive(unsure) if unsure else None
        old, new = ({name: [_hash(data)] for name, data in each.items()} for each in (written, contents))
        both = {name: old.get(name, []) + new.get(name, []) for name in old | new}
        everything = {MANIFEST: _manifest(both, self.is_whole), **contents}
        files.write_whole({self.path / name: data for name, data in everything.items()})
        for name in written.keys() - contents.keys():
            (self.path / name).unlink()
        files.write_whole({self.path / MANIFEST: _manifest(new, self.is_whole)})
        return archive
