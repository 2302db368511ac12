"""Tables as LaTeX that needs only booktabs. Whatever a cell holds stays text."""

import re
import unicodedata
from collections.abc import Iterator, Sequence
from math import floor, isfinite, isnan, log10

from frontrace.table import Table

_ROWS_A_PAGE = 40
_PAGE_LETTERS = 116  # About what the full width of a page holds in small type.
_GAP = 2
_WIDEST_COLUMN = 60
_WRAPPED_NAME = 24  # The letters left to a longer name, where a table is too wide.
_LONGEST_CELL = 1500
_LONGEST_CAPTION = 2500
_FLOATS_AT_ONCE = 10  # LaTeX stops if too many wait for a place.

_SIGNS = {letter: f"\\{letter}" for letter in "#$%&_{}"} | {
    "\\": r"\textbackslash{}",
    "~": r"\textasciitilde{}",
    "^": r"\textasciicircum{}",
    "<": r"\textless{}",
    ">": r"\textgreater{}",
    "|": r"\textbar{}",
    '"': r"\texttt{\char34}",
    "`": r"\`{}",
    # After a row's end, these would be read as its options.
    "[": "{[}",
    "]": "{]}",
    "*": "{*}",
    "–": "--",
    "—": "---",
    "‘": "{`}",
    "’": "{'}",
    "“": "``",
    "”": "''",
    "…": r"\dots{}",
}
_LETTERS = "ßss æae ÆAE œoe ŒOE øo ØO łl ŁL ıi §S"
_SYMBOLS = (
    "αalpha βbeta γgamma δdelta εepsilon ζzeta ηeta θtheta ιiota κkappa λlambda μmu µmu νnu ξxi "
    "πpi ρrho σsigma τtau υupsilon φphi χchi ψpsi ωomega ΓGamma ΔDelta ΘTheta ΛLambda ΞXi ΠPi "
    "ΣSigma ΦPhi ΨPsi ΩOmega ×times ±pm ≤leq ≥geq ≈approx ≠neq ∞infty →rightarrow ·cdot"
)
_SIGNS |= {word[0]: f"{{\\{word[1:]}}}" for word in _LETTERS.split()}
_SIGNS |= {word[0]: f"$\\{word[1:]}$" for word in _SYMBOLS.split()}
_SIGNS |= {"−": "$-$", "°": r"$^\circ$", "²": "$^2$", "³": "$^3$"}
_ACCENTS = dict(
    zip(
        "\u0300\u0301\u0302\u0303\u0304\u0306\u0307\u0308\u030a\u030b\u030c\u0327",
        "`'^~=u.\"rHvc",
        strict=True,
    )
)


def latex_text(text: str) -> str:
    r"""Return LaTeX that prints some text, under any engine.

    A letter that pdfLaTeX's fonts lack is kept for XeLaTeX and LuaLaTeX, and else shown by number.

    Examples
    --------
    >>> print(latex_text("\\input{x} 5% é"))
    \textbackslash{}input\{x\} 5\% {\'{e}}
    """
    text = unicodedata.normalize("NFC", "".join(x if x.isprintable() else " " for x in text))
    parts = re.split(r"(?<=[-',])(?=[-',])", text)  # Or two would join into one sign.
    return "{}".join("".join(map(_letter, part)) for part in parts)


def _letter(letter: str) -> str:
    if letter in _SIGNS or letter.isascii():
        return _SIGNS.get(letter, letter)
    base, *marks = list(unicodedata.normalize("NFD", letter))
    if base.isascii() and base.isalpha() and len(marks) == 1 and marks[0] in _ACCENTS:
        return f"{{\\{_ACCENTS[marks[0]]}{{{base}}}}}"
    return f"\\ifdefined\\Umathchar {letter}\\else{{[}}U+{ord(letter):04X}{{]}}\\fi{{}}"


def latex_bytes(table: Table, name: str, *, rounded: bool = True) -> bytes:
    """Return `table` environments to `\\input`: several if one would not fit a page."""
    columns = [[row[k] for row in table.rows] for k in range(len(table.header))]
    texts = [_texts(column, rounded) for column in columns]
    sizes = [max(map(_letters, (h, *own))) for h, own in zip(table.header, texts, strict=True)]
    numeric = table.numeric
    if sum(min(size, _WIDEST_COLUMN) + _GAP for size in sizes) > _PAGE_LETTERS:
        sizes = [size if size > _WIDEST_COLUMN else min(size, _WRAPPED_NAME) for size in sizes]

    def cell(row: int, column: int) -> str:
        text = texts[column][row]
        code = _number(text) if numeric[column] else _fitted(text, sizes[column])
        return f"{{\\bfseries\\boldmath {code}}}" if (row, column) in table.best else code

    def kind(column: int) -> str:
        if sizes[column] > _WIDEST_COLUMN:
            return r"p{0.55\linewidth}"
        return "r" if numeric[column] else "l"

    title = (table.title or f"{name.capitalize()}.") + " The best is in bold." * bool(table.best)
    lines = ["% Written by Frontrace. It needs the booktabs package."]
    keys = [0] if len(set(texts[0])) == len(table) else [0, 1][: len(sizes)]
    pages = (
        (range(start, min(start + _ROWS_A_PAGE, len(table))), block)
        for block in _blocks(sizes, keys)
        for start in range(0, max(1, len(table)), _ROWS_A_PAGE)
    )
    for count, (rows, block) in enumerate(pages):
        caption = f"{name.capitalize()}, continued." if count else _cut(title, _LONGEST_CAPTION)
        lines += [
            *[r"\clearpage"] * (count > 0 and count % _FLOATS_AT_ONCE == 0),
            r"\begin{table}",
            r"\centering\footnotesize\setlength{\tabcolsep}{4pt}",
            f"\\caption{{{latex_text(caption)}}}" + f"\\label{{tab:{name}}}" * (not count),
            r"\smallskip",
            f"\\begin{{tabular}}{{{''.join(map(kind, block))}}}",
            r"\toprule",
            " & ".join(_fitted(_cut(table.header[k]), sizes[k], "b") for k in block) + r" \\",
            r"\midrule",
            *(" & ".join(cell(row, k) for k in block) + r" \\" for row in rows),
            r"\bottomrule",
            r"\end{tabular}",
            r"\end{table}",
        ]
    return "\n".join([*lines, ""]).encode()


def _blocks(sizes: Sequence[int], keys: list[int]) -> Iterator[list[int]]:
    """Yield as many columns as fit side by side, each time with those that name the rows."""
    block = list(keys)
    for column in range(len(keys), len(sizes)):
        width = sum(min(sizes[k], _WIDEST_COLUMN) + _GAP for k in (*block, column))
        if width > _PAGE_LETTERS and block != keys:
            yield block
            block = list(keys)
        block.append(column)
    yield block


def _texts(column: Sequence[object], rounded: bool) -> list[str]:
    """Write a column's numbers to the same place, which is far enough to tell them apart."""
    known = [v for v in column if isinstance(v, float) and isfinite(v)]
    sizes = [abs(v) for v in known if v] or [1.0]
    span, largest = max(known, default=0) - min(known, default=0), max(sizes)
    places = max(0, 3 - floor(log10(largest)), 1 - floor(log10(max(span or 1, largest / 1e8))))
    style = f",.{places}f" if min(sizes) >= 10**-places > 1e-9 and largest < 1e9 else ".3g"

    def text(value: object) -> str:
        if value is None or (isinstance(value, float) and isnan(value)):
            return "–"
        if isinstance(value, float):
            return format(value, style if rounded else ".7g")
        return _cut(str(value))

    return list(map(text, column))


def _number(text: str) -> str:
    if not re.fullmatch(r"-?(inf|[\d,.]+(e[-+]\d+)?)", text):
        return latex_text(text)
    text = re.sub(r"e\+?(-?)0*(\d+)", r"{\\cdot}10^{\1\2}", text.replace(",", "{,}"))
    return "$" + text.replace("inf", r"\infty") + "$"


def _letters(text: str) -> int:
    """Return about how wide text prints. A letter that the fonts lack takes its number's room."""
    return len(text) + (0 if text.isascii() else 9 * latex_text(text).count(r"\Umathchar"))


def _fitted(text: str, size: int, baseline: str = "t") -> str:
    """Return a cell, on several lines if its column is a paragraph or too narrow for it."""
    if size > _WIDEST_COLUMN:
        return _breakable(text)
    if _letters(text) <= size:
        return latex_text(text)
    return f"\\parbox[{baseline}]{{{size / 2:g}em}}{{\\raggedright {_breakable(text)}\\strut}}"


def _breakable(text: str) -> str:
    pieces = re.split(r"(\S{16})(?=\S{4})", text)
    return "".join(latex_text(p) + r"\allowbreak{}" * (k % 2) for k, p in enumerate(pieces))


def _cut(text: str, most: int = _LONGEST_CELL) -> str:
    return text if len(text) <= most else f"{text[:most]}…"
