"""Reading within the size limit, and writing so that a reader never meets half a file."""

import os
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


def write_whole(contents: dict[Path, bytes]) -> None:
    """Write every file beside its place, then move them all in. A failure while writing changes no old file."""
    drafts = {path: path.with_name(f".{path.name}.{os.getpid()}.draft") for path in contents}
    try:
        for path, data in contents.items():
            try:
                path.parent.mkdir(parents=True, exist_ok=True)
                drafts[path].write_bytes(data)
            except OSError as error:
                raise OSError(error.errno, error.strerror, str(path)) from None
        for path, draft in drafts.items():
            draft.replace(path)
    finally:
        for draft in drafts.values():
            if draft.exists():
                draft.unlink()
