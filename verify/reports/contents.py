"""All files of a report, by their paths within its folder."""

import json
from collections.abc import Set
from typing import Any

from verify import parallel
from verify.claims.audit import results
from verify.figures import rendered
from verify.reports.errata import errata
from verify.reports.index import index
from verify.reports.markdown import document
from verify.reports.pages import page
from verify.reports.report import Report, link

Gallery = dict[str, tuple[str, bytes]]  # a caption and an SVG file for each name
_ABOUT_GRAPHS, _ABOUT_MODELS = {"theorem-1", "theorem-3"}, "theorem-3"


def certificate_text(certificate: dict[str, Any]) -> str:
    """JSON with a line for each key, and for each step's answers, so that a change shows in a diff.

    >>> print(certificate_text({"id": "x", "proofs": [[1, 2], []]}), end="")
    {
    "id": "x",
    "proofs": [
    [1,2],
    []
    ]
    }
    """

    def written(value: Any, is_inner: bool = False) -> str:
        if isinstance(value, list) and value and not is_inner:
            return "[\n" + ",\n".join(written(item, True) for item in value) + "\n]"
        return json.dumps(value, separators=(",", ":"))

    return "{\n" + ",\n".join(f"{json.dumps(key)}: {written(value)}" for key, value in certificate.items()) + "\n}\n"


def _galleries(names: Set[str]) -> tuple[Gallery, Gallery]:
    """The figures of real graphs, by claim, and those of single models. They depend on no verdict."""
    if not names:
        return {}, {}
    from verify.graphs.gallery import figures as of_graphs
    from verify.phases.gallery import figures as of_models

    graphs, models = (
        {stem: (caption, rendered(figure)) for stem, (caption, figure) in drawn.items()}
        for drawn in (of_graphs(), of_models() if _ABOUT_MODELS in names else {})
    )
    return graphs, models


def _models(report: Report, gallery: Gallery) -> str:
    the_map, *diagrams = (report.picture(stem, *drawn) for stem, drawn in gallery.items())
    return document(
        [
            "# Where the theorem holds, model by model",
            "[All claims](README.md)",
            f"The verdict on {link(_ABOUT_MODELS)} is about all models at once. For one model, `bethe-verify phase` "
            "decides it over all β, and `bethe-verify atlas` does so for many. The digits in the captions are certain. "
            "Where the theorem is said to hold, that rests also on the paper's interpolation and the theorems that it "
            "cites. The curves are drawn in floating point, and are no part of any proof.",
            "## A map of the degrees",
            the_map,
            "## Phase diagrams",
            *diagrams,
        ]
    )


def contents(report: Report, jobs: int = 1) -> dict[str, bytes]:
    """The pages, figures, certificates and results.json. The same verdicts give the same bytes."""
    illustrated = _ABOUT_GRAPHS & report.verdicts.keys()
    with parallel.meanwhile(_galleries, illustrated, jobs if illustrated else 1) as galleries:
        texts = {f"{name}.md": page(report, name, "") for name in report.verdicts if name not in illustrated}
        texts |= {"README.md": index(report, _ABOUT_MODELS in illustrated), "errata.md": errata(report)}
        graphs, models = galleries()
    for name in sorted(illustrated):
        texts[f"{name}.md"] = page(report, name, report.picture(f"{name}.graphs", *graphs[name]))
    texts |= {"models.md": _models(report, models)} if models else {}
    texts["results.json"] = json.dumps(results(report.verdicts.values()), indent=2, ensure_ascii=False) + "\n"
    for name, verdict in report.verdicts.items():
        if verdict.certificate:
            texts[f"certificates/{name}.json"] = certificate_text(verdict.certificate)
    return {path: words.encode(errors="backslashreplace") for path, words in texts.items()} | report.figures
