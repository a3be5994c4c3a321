"""The folder of a report. Its manifest lists what the report wrote, and nothing else is ever replaced or deleted."""

import json
import os
import re
import tempfile
from collections.abc import Iterable, Mapping
from pathlib import Path

from verify import files
from verify.claims.catalogue import paper_ids
from verify.errors import InputError
from verify.reports.markdown import MARK

MANIFEST, FORMAT = "manifest.json", 1
_OURS = re.compile(r"README\.md|results\.json|[a-z0-9_-]+\.md|certificates/[a-z0-9_-]+\.json|figures/[a-z0-9_.-]+\.svg")
_ALWAYS = ("README.md", "errata.md", "results.json")


def _manifest(names: Iterable[str], is_whole: bool) -> bytes:
    data = {"format": FORMAT, "whole_paper": is_whole, "files": sorted(names)}
    return json.dumps(data, indent=2).encode() + b"\n"


class Folder:
    """Where a report is to go. Making one refuses at once what can be known before the audit.

    A report on the whole paper (`is_whole`) is replaced only by another such, so that a quick partial run cannot
    discard it.
    """

    def __init__(self, path: Path, is_whole: bool) -> None:
        self.path, self.is_whole = path, is_whole
        pages = ("models.md", *(f"{name}.md" for name in paper_ids())) if is_whole else ()
        self._refuse_foreign([*_ALWAYS, *pages], self._written())
        for folder in (path, path / "certificates", path / "figures"):
            nearest = next(place for place in (folder, *folder.parents) if os.path.lexists(place))
            if folder != path and folder.is_symlink():
                raise InputError(
                    f"{folder} is a link, and a report writes only inside its folder; choose another --out"
                )
            try:
                tempfile.TemporaryFile(dir=nearest).close()
            except OSError as error:
                raise InputError(f"cannot write in {nearest}: {error.strerror}") from None

    def _is_ours(self, name: str) -> bool:
        """A listed file may have been replaced since: by a folder, a link, or a page without our first line."""
        path = self.path / name
        if path.is_symlink() or not path.is_file():
            return False
        with path.open("rb") as stream:
            return path.suffix != ".md" or stream.read(len(MARK)) == MARK.encode()

    def _written(self) -> set[str]:
        """The files that an earlier report wrote here."""
        path = self.path / MANIFEST
        if not os.path.lexists(path):
            return set()
        try:
            data = json.loads(files.read_text(path))
            names, was_whole = data["files"], data["whole_paper"]
            is_valid = data["format"] == FORMAT and isinstance(names, list) and all(map(_OURS.fullmatch, names))
        except (ValueError, KeyError, TypeError, RecursionError):
            is_valid = False
        if not is_valid:
            raise InputError(f"{path} is not a report's manifest of format {FORMAT}; choose another --out")
        if was_whole and not self.is_whole:
            raise InputError(
                f"{self.path} holds a report on the whole paper, which this one would discard; choose another --out"
            )
        return set(filter(self._is_ours, names))

    def _refuse_foreign(self, names: Iterable[str], written: set[str]) -> None:
        for name in names:
            if name not in written and os.path.lexists(self.path / name):
                raise InputError(f"{self.path / name} was not written by a report; move it, or choose another --out")

    def write(self, contents: Mapping[str, bytes]) -> None:
        """Replace the earlier report. The manifest lists both reports' files until the stale ones are gone."""
        written = self._written()
        self._refuse_foreign(contents, written)
        both = {MANIFEST: _manifest({*written, *contents}, self.is_whole), **contents}
        files.write_whole({self.path / name: data for name, data in both.items()})
        if stale := written - contents.keys():
            for name in stale:
                (self.path / name).unlink()
            files.write_whole({self.path / MANIFEST: _manifest(contents, self.is_whole)})
