"""One article for pdflatex, in ASCII, with only the packages of a basic TeX Live and Latin Modern."""

import re
import unicodedata
from collections.abc import Iterable, Sequence
from functools import cache, lru_cache
from urllib.parse import quote

from pylatexenc.latexencode import UnicodeToLatexEncoder

from verify.reports import document as doc
from verify.reports.document import MARK, Block, Inline, Page, one_line

APPENDIX = "appendix"  # the anchor of the first section of the appendix
_PREAMBLE = r"""\documentclass[10pt,a4paper]{article}
\usepackage[T1]{fontenc}
\usepackage{lmodern,amsmath,amssymb,array,booktabs,graphicx,longtable,microtype,parskip,xcolor}
\usepackage[margin=24mm]{geometry}
\usepackage[colorlinks,allcolors=blue!45!black,bookmarks=false]{hyperref}
\newif\ifappendix\appendixtrue % Write \appendixfalse for a short note, without the machine-checked proofs.
\makeatletter\newcommand{\see}[2]{\@ifundefined{r@#1}{#2}{\hyperref[#1]{#2}}}\makeatother
\providecommand{\lt}{<}\providecommand{\gt}{>}
\newcommand{\stopnote}{\end{document}}
\setcounter{secnumdepth}{2}
\setlength{\emergencystretch}{0.5\textwidth}
% A mathematical symbol, or its code point if no package here has it.
\newcommand{\sym}[2]{\ifdefined#1\ensuremath{#1}\else[U+#2]\fi}
\newsavebox{\formula}
% A displayed formula, scaled down if it is wider than the line.
\newcommand{\fitted}[1]{\sbox{\formula}{$\displaystyle #1$}%
  \[\ifdim\wd\formula>\linewidth\resizebox{\linewidth}{!}{\usebox{\formula}}\else\usebox{\formula}\fi\]}
\newcolumntype{L}[1]{>{\raggedright\arraybackslash\hspace{0pt}}p{\dimexpr#1\linewidth-2\tabcolsep}}
"""
_BEFORE_APPENDIX = "\\ifappendix\\else\\expandafter\\stopnote\\fi\n\\clearpage\\appendix\n"
_HEADINGS = (r"\section", r"\subsection", r"\subsubsection")
_STYLES = {"strong": r"\textbf", "em": r"\emph", "sub": r"\textsubscript", "sup": r"\textsuperscript"}
_SIGNS = {
    "→": "to",
    "←": "gets",
    "↑": "uparrow",
    "↓": "downarrow",
    "±": "pm",
    "×": "times",
    "÷": "div",
    "¬": "neg",
    "‖": "Vert",
    "•": "bullet",
    "µ": "mu",
    "√": "surd",
    "∗": "ast",
}
_OWN = {"[": "{[}", "]": "{]}", "|": r"\textbar{}", "−": r"\ensuremath{-}", "′": r"\ensuremath{'}", "`": r"\`{}"}
_OWN |= {sign: rf"\ensuremath{{\{name}}}" for sign, name in _SIGNS.items()}
_ACCENTS = {"\u0300": r"\`", "\u0301": r"\'", "\u0302": r"\^", "\u0303": r"\~", "\u0304": r"\=", "\u0308": r"\""}
_MATH_ACCENTS = dict(zip(_ACCENTS, (r"\grave", r"\acute", r"\hat", r"\tilde", r"\bar", r"\ddot"), strict=True))
_IN_T1 = re.compile("[À-ĥĨ-ķĹ-ľŁ-ňŊ-ťŨ-ž§¶°·«»–—‘’“”„†‡…€£©]")
_STYLED_LETTER = re.compile(
    r"\{?\\ensuremath\{(\\math(frak|bb|cal|bf|it|sf)\{[A-Za-z]\}|\\not(\\[a-z]+|[=<>])|[A-Za-z+*/<>=|-])\}\}?"
)
_SYMBOL = re.compile(r"\{?(?:\\ensuremath\{)?(\\(?!text|CYR|cyr)[A-Za-z]{2,})\}*")
_encoder = UnicodeToLatexEncoder(replacement_latex_protection="braces-all", unknown_char_warning=False)
_LONGEST_WORD = 30  # letters; a longer run may be broken anywhere


@cache
def _letter(letter: str) -> str:
    """A letter with any accents after it. One that pdflatex lacks is written as its code point."""
    base, accents = letter[0], letter[1:]
    if accents and base.isascii():
        return rf"{_ACCENTS[accents[-1]]}{{{_letter(letter[:-1])}}}"
    if accents:
        return rf"\ensuremath{{{_MATH_ACCENTS[accents[-1]]}{{{_letter(letter[:-1])}}}}}"
    kind, _, codes = unicodedata.decomposition(base).partition(" ")
    if kind in ("<sub>", "<super>"):
        return rf"{_STYLES[kind[1:4]]}{{{''.join(_letter(chr(int(code, 16))) for code in codes.split())}}}"
    written, code = _OWN.get(base) or _encoder.unicode_to_latex(base), f"{ord(base):04X}"
    if base in _OWN or base.isascii() or _IN_T1.fullmatch(base) or _STYLED_LETTER.fullmatch(written):
        return written
    symbol = _SYMBOL.fullmatch(written)
    return rf"\sym{{{symbol[1]}}}{{{code}}}" if symbol else f"{{[}}U+{code}{{]}}"


@lru_cache(maxsize=1 << 12)
def _word(word: str) -> str:
    glue = r"\allowbreak{}" if len(word) > _LONGEST_WORD else ""
    letters = re.findall(f".[{''.join(_ACCENTS)}]*", word)
    return re.sub(r"([-,'!?])(?=[-,'])", r"\1{}", glue.join(map(_letter, letters)))  # no ligatures


def _text(words: str) -> str:
    return " ".join(map(_word, unicodedata.normalize("NFC", one_line(words)).split(" ")))


def _math(source: str) -> str:
    return "".join(c if c.isascii() else rf"\text{{{_letter(c)}}}" for c in one_line(source))


def _shares(table: doc.Table) -> list[float]:
    """The share of the line for each column, by how much text it holds."""
    columns = zip(table.headings, *table.rows, strict=True)
    needs = [min(max(len(doc.plain(cell)) for cell in column), 45) + 6 for column in columns]
    return [need / max(sum(needs), 80) for need in needs]


class _Writer:
    """A link leads to the section whose anchor is its page's name. Where the article has none, it is plain text."""

    def __init__(self, anchors: Iterable[str]) -> None:
        self.anchors = set(anchors)

    def inline(self, content: Inline) -> str:
        match content:
            case str():
                return _text(content)
            case doc.Math(source):
                return f"${_math(source)}$"
            case doc.Code(text):
                return rf"\texttt{{{_text(text)}}}"
            case doc.Status(name):
                return rf"\textbf{{{name}}}"
            case doc.Styled(style, inner):
                return f"{_STYLES[style]}{{{self.inline(inner)}}}"
            case doc.Link(inner, page, anchor) if (anchor or page) in self.anchors:
                return rf"\see{{{anchor or page}}}{{{self.inline(inner)}}}"
            case doc.Address(inner, target) if "://" in target:
                escaped = re.sub("[%#&]", r"\\\g<0>", quote(target, safe="%/:=&?#+,;@()"))
                return rf"\href{{{escaped}}}{{{self.inline(inner)}}}"
            case doc.Link(inner) | doc.Address(inner):
                return self.inline(inner)
        return "".join(map(self.inline, content))

    def _row(self, cells: Sequence[Inline]) -> str:
        return "{}" + " & ".join(map(self.inline, cells)) + r" \\"

    def _table(self, table: doc.Table) -> str:
        columns = "".join(f"L{{{share:.3f}}}" for share in _shares(table))
        rows = "\n\\addlinespace[2pt]\n".join(map(self._row, table.rows))
        head = rf"\toprule {self._row(table.headings)} \midrule \endhead"
        return f"{{\\small\\begin{{longtable}}{{{columns}}}\n{head}\n{rows}\n\\bottomrule\n\\end{{longtable}}}}"

    def _block(self, block: Block, depth: int) -> str:
        match block:
            case doc.Paragraph(content):
                return self.inline(content).strip()
            case doc.Display([row]):
                return rf"\fitted{{{_math(row)}}}"
            case doc.Display(rows):
                lines = " \\\\\n& \\quad ".join(map(_math, rows))
                return f"\\fitted{{\\begin{{aligned}}\n& {lines}\n\\end{{aligned}}}}"
            case doc.Bullets(items):
                return "\n".join([r"\begin{itemize}", *(rf"\item {self.inline(x)}" for x in items), r"\end{itemize}"])
            case doc.Table():
                return self._table(block)
            case doc.Listing(_, code):
                lines = "\\par\n".join(map(_text, code.splitlines()))
                return rf"\begin{{quote}}\raggedright\small\ttfamily {lines}\end{{quote}}"
            case doc.Figure(name, caption):
                image = rf"\fitted{{\includegraphics[scale=0.72]{{figures/{name}.pdf}}}}"
                inside = rf"{image}\small {self.inline(caption)}"
                return rf"\begin{{center}}\begin{{minipage}}{{0.9\linewidth}}{inside}\end{{minipage}}\end{{center}}"
            case doc.Quote(blocks):
                return f"\\begin{{quote}}\n{self.blocks(blocks, depth)}\n\\end{{quote}}"
            case doc.Section(title, blocks, anchor):
                command = _HEADINGS[depth] if depth < len(_HEADINGS) else r"\subsubsection*"
                opening = _BEFORE_APPENDIX if anchor == APPENDIX else ""
                label = rf"\phantomsection\label{{{anchor}}}" if anchor else ""
                return f"{opening}{command}{{{self.inline(title)}}}{label}\n{self.blocks(blocks, depth + 1)}"
        return ""  # folds and the graph are for the screen

    def blocks(self, blocks: Iterable[Block], depth: int) -> str:
        """A display continues the paragraph before it."""
        text = ""
        for block in blocks:
            if written := self._block(block, depth):
                text += ("\n" if isinstance(block, doc.Display) else "\n\n") + written
        return text.lstrip()


def files(pages: Iterable[Page]) -> dict[str, str]:
    [article] = pages
    writer = _Writer(block.anchor for block in doc.walk(article.blocks) if isinstance(block, doc.Section))
    title = rf"\title{{{writer.inline(article.title)}}}\author{{}}\date{{}}"
    body = writer.blocks(article.blocks, 0)
    return {
        "report.tex": f"% {MARK}\n{_PREAMBLE}{title}\n\\begin{{document}}\n\\maketitle\n\n{body}\n\n\\end{{document}}\n"
    }
