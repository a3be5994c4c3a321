"""All files of a report, by their paths within its folder."""

import json
from typing import Any

from verify.claims.audit import results
from verify.reports.errata import errata
from verify.reports.index import index
from verify.reports.markdown import document
from verify.reports.pages import page
from verify.reports.report import Report, link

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


def _graphs(report: Report) -> dict[str, str]:
    from verify.graphs.gallery import figures

    drawn = figures() if _ABOUT_GRAPHS & report.verdicts.keys() else {}
    return {name: report.picture(f"{name}.graphs", *drawn[name]) for name in drawn if name in report.verdicts}


def _models(report: Report) -> str:
    from verify.phases.gallery import figures

    the_map, *diagrams = (report.picture(stem, *drawn) for stem, drawn in figures().items())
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


def contents(report: Report) -> dict[str, bytes]:
    """The pages, figures, certificates and results.json. The same verdicts give the same bytes."""
    graphs, has_models = _graphs(report), _ABOUT_MODELS in report.verdicts
    texts = {f"{name}.md": page(report, name, graphs.get(name, "")) for name in report.verdicts}
    texts |= {"README.md": index(report, has_models), "errata.md": errata(report)}
    texts |= {"models.md": _models(report)} if has_models else {}
    texts["results.json"] = json.dumps(results(report.verdicts.values()), indent=2, ensure_ascii=False) + "\n"
    for name, verdict in report.verdicts.items():
        if verdict.certificate:
            texts[f"certificates/{name}.json"] = certificate_text(verdict.certificate)
    return {path: words.encode(errors="backslashreplace") for path, words in texts.items()} | report.figures
