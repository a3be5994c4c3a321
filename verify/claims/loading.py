"""Import a user's file or folder, and collect the claims and the paper that it makes."""

import pkgutil
import re
import sys
import traceback
from collections.abc import Iterator
from contextlib import contextmanager, redirect_stdout
from importlib import import_module, invalidate_caches
from importlib.machinery import SourceFileLoader
from importlib.util import module_from_spec, spec_from_file_location
from pathlib import Path
from typing import Any

from verify import files
from verify.claims.paper import collecting
from verify.errors import InputError

_NOT_CLAIMS = re.compile(r"_.*|test_.*|conftest|setup")
_imported: set[str] = set()  # the user's modules, which the next load reads afresh


def in_natural_order(name: str) -> list[tuple[int, str]]:
    """A key by which lemma-2.9 comes before lemma-2.10.

    >>> sorted(["lemma-10", "oddness", "theorem-3", "lemma-3-repaired", "lemma-3"], key=in_natural_order)
    ['lemma-3', 'theorem-3', 'lemma-3-repaired', 'lemma-10', 'oddness']
    """
    numbered = re.fullmatch(r"(?:lemma|theorem|proposition|corollary|conjecture)[-_](\d+(?:[._]\d+)*)(.*)", name)
    if not numbered:
        return [(sys.maxsize, name)]
    return [*((int(n), "") for n in re.findall(r"\d+", numbered[1])), (-1, numbered[2]), (-1, name)]


def module_names(folder: Path) -> list[str]:
    """The modules of a folder that may make claims. Subfolders hold helpers."""
    found = (module.name for module in pkgutil.iter_modules([str(folder)]) if not module.ispkg)
    return sorted((name for name in found if not _NOT_CLAIMS.fullmatch(name)), key=in_natural_order)


def _is_within(name: str, home: Path) -> bool:
    """Whether the module is one of those that `home` on the path provides, and no library installed beneath it."""
    top = home / name.partition(".")[0]
    location = Path(getattr(sys.modules[name], "__file__", None) or "")
    return location.parent == home or location.is_relative_to(top)


@contextmanager
def _importing_from(home: Path, kept: str) -> Iterator[None]:
    """No bytecode is written: Python would take it for current after an edit within the same second."""
    for name in _imported:
        sys.modules.pop(name, None)
    _imported.clear()
    invalidate_caches()
    before, wrote_none = set(sys.modules), sys.dont_write_bytecode
    sys.path.insert(0, str(home))
    sys.dont_write_bytecode = True
    try:
        with redirect_stdout(sys.stderr):
            yield
    finally:
        sys.dont_write_bytecode = wrote_none
        sys.path.remove(str(home))
        new = (name for name in sys.modules.keys() - before if name.partition(".")[0] not in ("verify", kept))
        _imported.update(name for name in new if _is_within(name, home))


def _import(source: Path, name: str) -> str:
    """Import a module or a package's __init__.py, under its own name if that is free. Return the name."""
    while name in sys.modules:
        name += "_"
    files.read_text(source)
    spec = spec_from_file_location(name, source, loader=SourceFileLoader(name, str(source)))
    assert spec and spec.loader
    sys.modules[name] = module = module_from_spec(spec)
    _imported.add(name)
    spec.loader.exec_module(module)
    return name


def _import_all(path: Path) -> None:
    if path.is_file():
        _import(path, path.stem.replace(".", "_"))
    elif (path / "__init__.py").is_file():
        package = _import(path / "__init__.py", path.name.replace(".", "_"))
        for name in module_names(path):
            import_module(f"{package}.{name}")
    else:
        earlier = set(sys.modules)
        for name in module_names(path):
            if name in earlier or name not in sys.modules:  # else another module of the folder has imported it
                _import(path / f"{name}.py", name)


def load(path: Path, kept: str = "") -> list[Any]:
    """Each Claim and Paper that importing makes. A folder with an __init__.py is a package.

    Each call imports the user's modules anew, but never the package `kept`.
    """
    whole = path.resolve(strict=True)
    is_plain_folder = whole.is_dir() and not (whole / "__init__.py").is_file()
    try:
        with _importing_from(whole if is_plain_folder else whole.parent, kept), collecting() as made:
            _import_all(whole)
    except SyntaxError as error:
        raise InputError(f"{_shown(error.filename or str(whole), path)}, line {error.lineno}: {error.msg}") from None
    except (Exception, SystemExit) as error:
        frames = [x for x in traceback.extract_tb(error.__traceback__) if Path(x.filename).is_relative_to(whole)]
        cause = error if isinstance(error, InputError) else f"{type(error).__name__}: {error}"
        place = f"{_shown(frames[-1].filename, path)}, line {frames[-1].lineno}: " if frames else ""
        raise InputError(f"{place}{cause}") from None
    return made


def _shown(filename: str, path: Path) -> Path:
    """The file's name, starting from the path as the user gave it."""
    file, whole = Path(filename), path.resolve()
    return path / file.relative_to(whole) if file.is_relative_to(whole) else file
