import re
from xml.etree import ElementTree

import pytest
from markdown_it import MarkdownIt

_FOLDED = re.compile(r"<details>.*?</details>", re.DOTALL)
_MATH = re.compile(r"\$`([^`]*)`\$|^```math\n(.*?)\n```$", re.DOTALL | re.MULTILINE)


def _html(page):
    """The page as a tree, through CommonMark with GitHub's tables and strikethrough."""
    return ElementTree.fromstring(f"<page>{MarkdownIt().enable(['table', 'strikethrough']).render(page)}</page>")


def _assert_well_formed(folder):
    linked = set()
    for path in sorted(folder.glob("*.md")):
        page = path.read_text(encoding="utf-8")
        assert "$$" not in page, path.name
        assert not any("```math" in folded for folded in _FOLDED.findall(page)), path.name
        for formula in map("".join, _MATH.findall(page)):
            assert not re.search(r"\\operatorname|[|<>`]|(?<!\\)\$", formula), (path.name, formula)
            assert len(formula) < 5_000, path.name  # MathJax's buffer holds 5 KB
            bare = re.sub(r"\\.", "", formula)
            assert bare.count("{") == bare.count("}"), (path.name, formula)
            assert formula.count(r"\left") == formula.count(r"\right"), (path.name, formula)
        for block in re.findall(r"(?:^\|.*\n)+", page, re.MULTILINE):
            assert len({len(re.findall(r"(?<!\\)\|", row)) for row in block.splitlines()}) == 1, (path.name, block)
        tree = _html(page)
        links = [a.get("href") for a in tree.iter("a") if a.get("href")]
        for target in links + [image.get("src") for image in tree.iter("img")]:
            if not target.startswith("https://"):
                name, _, anchor = target.partition("#")
                goal = folder / name if name else path
                assert goal.is_file(), (path.name, target)
                assert not anchor or f'<a name="{anchor}">' in goal.read_text(encoding="utf-8"), (path.name, target)
                linked.add(goal)
    assert linked >= {*folder.glob("*.md"), *folder.glob("figures/*"), *folder.glob("certificates/*")}


@pytest.fixture(scope="session")
def html():
    return _html


@pytest.fixture(scope="session")
def assert_well_formed():
    """Check that GitHub can render a report, that each link resolves, and that each file is linked."""
    return _assert_well_formed


@pytest.fixture(scope="session")
def snapshot():
    """Every file under a folder, with its bytes."""
    return lambda folder: {p.relative_to(folder).as_posix(): p.read_bytes() for p in folder.rglob("*") if p.is_file()}
