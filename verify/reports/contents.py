"""All files of a report, by their paths within its folder."""

import json
from collections.abc import Mapping
from importlib import import_module
from typing import Any

from verify.claims.audit import Source, catalogue_of, results
from verify.claims.paper import Gallery, checked_id
from verify.errors import InputError
from verify.figures import own_style, rendered
from verify.parallel import Workers
from verify.reports import errata, index, note, pages
from verify.reports.document import HOME, Block, Figure, Link, Page, Paragraph, Section, sentence
from verify.reports.report import Report

Drawn = dict[str, tuple[str, bytes]]  # the caption and the file of each picture, by its name
Task = tuple[Source, list[int], str]


def certificate_text(certificate: Mapping[str, Any]) -> str:
    """JSON with a line for each key, term and step, so that a change shows in a diff.

    >>> print(certificate_text({"id": "x", "steps": [[1, 2], []]}), end="")
    {
    "id": "x",
    "steps": [
    [1,2],
    []
    ]
    }
    """
    compact = json.JSONEncoder(separators=(",", ":")).encode

    def written(value: Any) -> str:
        return "[\n" + ",\n".join(map(compact, value)) + "\n]" if isinstance(value, list) and value else compact(value)

    return "{\n" + ",\n".join(f"{compact(key)}: {written(value)}" for key, value in certificate.items()) + "\n}\n"


@own_style()
def _drawn(gallery: Gallery, kind: str) -> Drawn:
    try:
        pictures = gallery.draw().items()
        return {checked_id(name): (picture.caption, rendered(picture.figure, kind)) for name, picture in pictures}
    except Exception as error:  # it is the user's code
        raise InputError(f"the gallery {gallery.title!r}: {type(error).__name__}: {error}") from None


def _draw_galleries(task: Task) -> list[Drawn]:
    """In a worker, which finds the paper again."""
    source, positions, kind = task
    paper = catalogue_of(*source).paper
    return [_drawn(paper.galleries[n], kind) for n in positions] if paper else []


def _shown(report: Report, gallery: Gallery, drawn: Drawn) -> list[Block]:
    figures = (Figure(name, sentence(report.words(None, caption))) for name, (caption, _) in drawn.items())
    return [*report.paragraphs(None, gallery.text), *figures]


def _pages(report: Report, claims: Mapping[str, pages.ClaimPage], galleries: list[tuple[Gallery, Drawn]]) -> list[Page]:
    sections: dict[str, list[Block]] = {name: [] for name in claims}
    apart = []
    for gallery, drawn in galleries:
        title, blocks = report.words(None, gallery.title), _shown(report, gallery, drawn)
        if not gallery.page:
            sections[gallery.claim].append(Section(title, blocks))
        elif report.format == "latex":
            apart.append(Page(gallery.page, title, blocks))
        else:
            apart.append(Page(gallery.page, title, [Paragraph(Link("All claims", HOME)), *blocks]))
    if report.format == "latex":
        return [note.note(report, claims, sections, apart)]
    own = [claim.page(sections[name]) for name, claim in claims.items()]
    return [index.index(report, apart), errata.page(report), *own, *apart]


def contents(report: Report, workers: Workers | None = None) -> dict[str, bytes]:
    """The pages, figures, certificates and results.json. The same verdicts give the same bytes."""
    kind = "pdf" if report.format == "latex" else "svg"
    galleries = report.paper.galleries if report.paper else ()
    positions = [n for n, gallery in enumerate(galleries) if gallery.claim in report.covered]
    task = (report.catalogue.source, positions, kind)
    apart = workers.submit(_draw_galleries, task) if workers and positions else None
    claims = {name: pages.ClaimPage(report, name) for name in report.verdicts}
    figures = {name: rendered(picture.figure, kind) for name, picture in report.pictures.items()}
    drawn = apart.result() if apart else [_drawn(galleries[n], kind) for n in positions]
    figures |= {name: data for each in drawn for name, (_, data) in each.items()}
    written = _pages(report, claims, [(galleries[n], each) for n, each in zip(positions, drawn, strict=True)])
    texts: dict[str, str] = import_module(f"verify.reports.formats.{report.format}").files(written)
    texts["results.json"] = json.dumps(results(report.verdicts.values()), indent=2, ensure_ascii=False) + "\n"
    for name, verdict in report.verdicts.items():
        if verdict.certificate:
            texts[f"certificates/{name}.json"] = certificate_text(verdict.certificate)
    encoded = {path: words.encode(errors="backslashreplace") for path, words in texts.items()}
    return encoded | {f"figures/{name}.{kind}": data for name, data in figures.items()}
