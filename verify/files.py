"""Reading within the size limit, and writing so that a reader never meets half a file."""

import os
from collections.abc import Iterable, Iterator, Mapping
from contextlib import closing, contextmanager, suppress
from pathlib import Path

from verify import limits
from verify.errors import InputError


def read_text(path: Path) -> str:
    """The text of a UTF-8 file."""
    with path.open("rb") as stream:
        data = stream.read(limits.MAX_FILE_BYTES + 1)
    if len(data) > limits.MAX_FILE_BYTES:
        raise InputError(f"{path}: a file may have at most {limits.MAX_FILE_BYTES >> 20} MiB")
    try:
        return data.decode("utf-8-sig")
    except UnicodeDecodeError:
        raise InputError(f"{path}: not UTF-8 text; save it as UTF-8") from None


def write_whole(contents: Mapping[Path, bytes | Iterable[bytes]]) -> None:
    """Write every file beside its place, then move them all in. A failure while writing changes no old file."""
    drafts = {path: path.with_name(f".{path.name}.{os.getpid()}.draft") for path in contents}
    try:
        for path, data in contents.items():
            with named(path):
                _make_folder(path.parent)
                if isinstance(data, bytes):
                    drafts[path].write_bytes(data)
                else:
                    with drafts[path].open("wb") as stream:
                        stream.writelines(data)
        try:
            _move_in(drafts)
        except KeyboardInterrupt:  # old and new files must not stay mixed
            _move_in({path: draft for path, draft in drafts.items() if draft.exists()})
            raise
    finally:
        for draft in drafts.values():
            with suppress(OSError):
                draft.unlink()


def _make_folder(folder: Path) -> None:
    with suppress(FileExistsError):  # a file is in the way, which the next step reports more clearly
        folder.mkdir(parents=True, exist_ok=True)


def _move_in(drafts: Mapping[Path, Path]) -> None:
    for path, draft in drafts.items():
        with named(path):
            draft.replace(path)


@contextmanager
def named(path: Path) -> Iterator[None]:
    """Name this path in any error of the system's, as a full disk names none."""
    try:
        yield
    except OSError as error:
        raise OSError(error.errno, error.strerror or str(error), str(path)) from None


@contextmanager
def sole_use(folder: Path) -> Iterator[None]:
    """Keep other runs out of the folder. SQLite's lock works on every platform, and ends with a killed process."""
    import sqlite3

    with named(folder):
        _make_folder(folder)
        (lock := folder / ".lock").touch()
    with closing(sqlite3.connect(lock, timeout=0)) as holder:
        try:
            holder.executescript("PRAGMA journal_mode = OFF; BEGIN EXCLUSIVE")
        except sqlite3.Error as error:
            raise InputError(f"{folder} is in use by another run, or cannot be locked ({error})") from None
        yield
