"""The files of an export: one for each judgement, the support library, and a Makefile."""

import re
from collections.abc import Iterable, Mapping
from importlib import resources
from pathlib import Path

from verify.coq.code import Listing
from verify.coq.derivations import proof_of
from verify.coq.statements import IMPORTS, Printer, abstracted, identifier, statement
from verify.errors import InputError
from verify.files import write_whole
from verify.kernel.axioms import AXIOMS
from verify.kernel.certificates import Judgement

_PACKAGE = resources.files("verify.coq")
_MARK = "Written by bethe-verify."
_GENERATED = "(* Written by bethe-verify from the kernel's list of axioms. *)\n\n"


def file_name(name: str) -> str:
    """The file for the certificate of this name, which Coq needs to be an identifier."""
    return identifier(name) + ".v"


def source(judgement: Judgement) -> str:
    """The Coq file that states and proves what the judgement says."""
    listing, is_refuted = Listing(proof_of(judgement)), judgement.witness is not None
    derivation = "\n".join(listing.commands)
    has_boxes = "enclosure_sound" in derivation + listing.text  # Interval takes a while to load
    return f"""\
(* {_MARK} Run `make` in this folder to have Coq check it.
   Read the module Statement, and the theorem in the last lines. What stands between them is the proof. *)

{IMPORTS}
Module Statement.

{statement(judgement)}

End Statement.

From Bethe Require Import Rules{" Series Enclosures" if has_boxes else ""}.

{derivation}

Theorem verdict : Statement.claim.
Proof. exact_no_check (to_usual {" ".join(abstracted(judgement.statement, is_refuted).split())} {listing.text}). Qed.
"""


def library() -> dict[str, str]:
    """The support library, by file name. Two files are made from the axioms, so that each axiom needs its proof."""
    files = {path.name: path.read_text(encoding="utf-8") for path in (_PACKAGE / "support").iterdir()}
    stated = [f"Definition {name}_axiom : Prop :=\n{Printer(axiom).closure()}.\n" for name, axiom in AXIOMS.items()]
    rules = [
        f"Definition {name}_rule := from_usual {abstracted(axiom)} {name}_holds.\n" for name, axiom in AXIOMS.items()
    ]
    files["Stated.v"] = "\n".join([_GENERATED + IMPORTS, *stated])
    files["Rules.v"] = "\n".join([_GENERATED + IMPORTS + "From Bethe Require Export Preamble.\n", *rules])
    return dict(sorted(files.items()))


def makefile(names: Iterable[str]) -> str:
    """A Makefile for the library and these files."""
    lines = [f"# {_MARK}", f"PROOFS = {' '.join(name.removesuffix('.v') for name in names)}", ""]
    lines.append((_PACKAGE / "Makefile.in").read_text(encoding="utf-8"))
    for name, text in library().items():
        needed = " ".join(re.findall(r"^From Bethe Require \w+ (.*)\.$", text, re.MULTILINE)).split()
        lines.append(" ".join([f"support/{name}o:", *(f"support/{other}.vo" for other in needed)]))
    return "\n".join(lines) + "\n"


def _is_ours(path: Path) -> bool:
    return path.is_file() and _MARK.encode() in path.read_bytes()[:100]


def write(folder: Path, sources: Mapping[str, str]) -> None:
    """Write these files, the library and the Makefile. A file that is up to date is left alone, so `make` skips it."""
    texts = {**sources, **{f"support/{name}": text for name, text in library().items()}, "Makefile": makefile(sources)}
    contents = {folder / name: text.encode() for name, text in texts.items()}
    for path in contents:
        if path.exists() and not _is_ours(path if path.parent == folder else folder / "Makefile"):
            raise InputError(f"{path} was not written by bethe-verify; choose another folder")
    write_whole({path: data for path, data in contents.items() if not path.exists() or path.read_bytes() != data})
