"""A table in LaTeX at 8 pt. To fit, its text wraps and it goes on in further floats. It is not shrunk."""

import math
import re
import unicodedata
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

LATEX = {
    **{character: f"\\{character}" for character in "&%$#_{}"},
    "\\": r"\textbackslash{}",
    "~": r"\textasciitilde{}",
    "^": r"\textasciicircum{}",
    "<": r"\textless{}",
    ">": r"\textgreater{}",
    "|": r"\textbar{}",
    "[": "{[}",  # after a row's \\ it would open an optional argument
    "±": r"$\pm$",
    "α": r"$\alpha$",
    "*": "{*}",  # and this would be its star
    "−": "$-$",
    "→": r"$\to$",
}
# What pdfLaTeX sets with no package: most of Latin-1 and Latin Extended-A, dashes and quotes.
LATEX_KNOWS = re.compile(r"(?![«»ÐÞðþĄąĐđĘęĦħĮįĸĿŀŉŊŋŦŧŲų])[ -~¡-ž‐-―‘’“”†‡•…€™]")
LONGEST_CELL = 400  # characters

# Widths are in ems of the table's font, and those of letters are a little over Computer Modern's.
ONE_OF_TWO_COLUMNS, WHOLE_PAGE, GAP = 26.9, 40.5, 0.8  # of the class `article`
LETTER_WIDTHS = {
    ".,:;'![]il": 0.28,
    " fj-": 0.34,
    "rst()": 0.4,
    "bdhnpukqvxy": 0.56,
    "mw%±−+<>=@&#": 0.84,
    "MW—…→": 1.03,
}
BOLD, NARROWEST_TEXT, WIDEST_TEXT = 1.16, 7.0, 24.0
LINES_ON_A_PAGE = 42
PIECE = re.compile(r"[^\s_/:=-]{1,11}[_/:=-]*\s*|[_/:=-]+\s*")  # a line may break after each
FIGURE_PIECE = re.compile(r"\[.*\]|±[^[]*|[^[±]+")


@dataclass(frozen=True)
class Cell:
    text: str
    is_figure: bool = False
    is_bold: bool = False

    @property
    def pieces(self) -> list[str]:
        text = " ".join(unicodedata.normalize("NFC", self.text).split())
        text = text if len(text) <= LONGEST_CELL else f"{text[:LONGEST_CELL]}…"
        return (FIGURE_PIECE if self.is_figure else PIECE).findall(text)

    def width(self, text: str | None = None) -> float:
        """Of all of it, or of one of its pieces."""
        letters = "".join(self.pieces) if text is None else text.strip()
        return sum(map(_letter_width, letters)) * (BOLD if self.is_bold else 1)

    def latex(self, width: float, is_right: bool, anchor: str) -> str:
        fits = self.width() <= width
        pieces = (escaped(piece).replace(" ", "~") + " " * piece.endswith(" ") for piece in self.pieces)
        text = (
            escaped("".join(self.pieces))
            if fits
            else r"\allowbreak{}".join(pieces).replace(r" \allowbreak{}", " ")
        )
        text = rf"\textbf{{{text}}}" if self.is_bold else text
        side = "raggedleft" if is_right else "raggedright"
        return text if fits else rf"\parbox[{anchor}]{{{width:.2f}em}}{{\{side}\strut {text}\strut}}"


Rows = Sequence[Sequence[Cell]]  # the header comes first


def floats(rows: Rows, is_right: Sequence[bool], title: str, note: str, label: str, room: float) -> str:
    lines = [r"% Needs \usepackage{booktabs,adjustbox}"]
    for widths in _panels(rows, room):
        for page in _pages(rows[1:], widths):
            caption = [rf"\addtocounter{{table}}{{-1}}\caption[]{{{escaped(title)}, continued.}}"]
            if len(lines) == 1:
                caption = [
                    rf"\caption{{{escaped(f'{title}. {note}')}}}",
                    rf"\label{{tab:{re.sub('[^A-Za-z0-9]+', '-', label)}}}",
                ]
            header, *body = (
                " & ".join(
                    row[at].latex(width, is_right[at], "t" if place else "b") for at, width in widths.items()
                )
                + r" \\"
                for place, row in enumerate([rows[0], *page])
            )
            lines += [
                *(r"\begin{table}[tbp]", r"\centering", *caption),
                rf"\smallskip\footnotesize\setlength{{\tabcolsep}}{{{GAP / 2}em}}",
                r"\begin{adjustbox}{max width=\linewidth}",  # for a wider font, or a narrower column
                rf"\begin{{tabular}}{{{''.join('r' if is_right[at] else 'l' for at in widths)}}}",
                *(r"\toprule", header, r"\midrule", *body, r"\bottomrule"),
                *(r"\end{tabular}", r"\end{adjustbox}", r"\end{table}"),
            ]
    return "\n".join(lines) + "\n"


def _panels(rows: Rows, room: float) -> Iterator[dict[int, float]]:
    """The width of each column that a panel has. Those that tell the rows apart are in every one."""
    columns = list(zip(*rows, strict=True))
    least = [max([0, *(cell.width(piece) for cell in own for piece in cell.pieces)]) for own in columns]
    wanted = [min(max([0, *(cell.width() for cell in own[1:])]), WIDEST_TEXT) for own in columns]
    for at in (at for at, own in enumerate(columns) if not any(cell.is_figure for cell in own)):
        least[at] = max(least[at], min(wanted[at], NARROWEST_TEXT), wanted[at] / 2.5)
    affordable = [count for count in (1, 2, 3) if sum(least[:count]) < room / 2]
    keys = next((count for count in affordable if len({tuple(row[:count]) for row in rows}) == len(rows)), 1)
    panels = [list(range(min(keys, len(columns))))]
    for at in range(keys, len(columns)):
        if len(panels[-1]) > keys and sum(least[own] + GAP for own in (*panels[-1], at)) > room:
            panels.append(list(range(keys)))
        panels[-1].append(at)
    for panel in panels:
        widths, spare = {at: least[at] for at in panel}, room - sum(least[at] + GAP for at in panel)
        for at in sorted(panel, key=lambda at: wanted[at] - least[at]):
            widths[at] += (more := min(max(wanted[at] - least[at], 0), max(spare, 0)))
            spare -= more
        yield widths


def _pages(rows: Rows, widths: dict[int, float]) -> Iterator[Rows]:
    start = used = 0
    for end, row in enumerate(rows):
        height = max(math.ceil(row[at].width() / (width or 1) - 1e-9) for at, width in widths.items())
        height = height + (height > 2) or 1
        if (used := used + height) > LINES_ON_A_PAGE and end > start:
            yield rows[start:end]
            start, used = end, height
    yield rows[start:]


def _letter_width(letter: str) -> float:
    if letter not in LATEX and len(shown := escaped(letter)) > 1:
        return 0.62 * len(shown)
    usual = 0.79 if letter.isupper() else 0.51 if letter.isascii() else 0.6
    return next((width for letters, width in LETTER_WIDTHS.items() if letter in letters), usual)


def escaped(text: str) -> str:
    return "".join(_letters(text))


def _letters(text: str) -> Iterator[str]:
    """Each character as LaTeX. One that it lacks loses its accent, or else is shown by its code point."""
    for character in " ".join(unicodedata.normalize("NFC", text).split()):
        plain = re.sub("[\u0300-\u0336]", "", unicodedata.normalize("NFKD", character))  # not the stroke of ≠
        if character in LATEX or LATEX_KNOWS.match(character):
            yield LATEX.get(character, character)
        elif plain.isascii() and plain.isprintable():
            yield plain.translate(str.maketrans(LATEX))
        else:
            yield f"{{[}}U+{ord(character):04X}]"
