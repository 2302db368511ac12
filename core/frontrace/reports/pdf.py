"""A document as A4 pages. Lengths are in points."""

import io
import re
from collections.abc import Iterator
from functools import cache
from pathlib import Path
from typing import Any
from xml.sax.saxutils import escape

import matplotlib
import numpy as np
from reportlab import platypus, rl_config
from reportlab.lib.colors import HexColor
from reportlab.lib.enums import TA_LEFT, TA_RIGHT
from reportlab.lib.pagesizes import A4
from reportlab.lib.styles import ParagraphStyle
from reportlab.pdfbase import pdfmetrics
from reportlab.pdfbase.cidfonts import UnicodeCIDFont
from reportlab.pdfbase.ttfonts import TTFont
from reportlab.pdfgen.canvas import Canvas

from frontrace.figures import LIGHT
from frontrace.reports.document import (
    Block,
    Cards,
    Code,
    Document,
    Heading,
    Image,
    Lead,
    Text,
    cells,
)
from frontrace.table import Table

_MARGIN, _PADDING = 50, 6
_SHORT_TABLE = 5  # Rows.
_WIDTH = A4[0] - 2 * (_MARGIN + _PADDING)
_PLAIN, _BOLD, _MONO = "DejaVuSans", "DejaVuSans-Bold", "DejaVuSansMono"
# DejaVu lacks these scripts. PDF readers supply the fonts named here, so they are not embedded.
_EAST_ASIAN = {
    "HYSMyeongJo-Medium": re.compile("[\u3130-\u318f\uac00-\ud7a3]+"),
    "HeiseiMin-W3": re.compile("[\u3040-\u30ff\uff61-\uff9f]+"),
    "STSong-Light": re.compile("[\u3001-\u303f\u4e00-\u9fff\uff01-\uff60]+"),
}


def _style(size: float, font: str = _PLAIN, colour: str = LIGHT.ink, **more: Any) -> ParagraphStyle:
    return ParagraphStyle(
        "", fontName=font, fontSize=size, leading=1.4 * size, textColor=HexColor(colour), **more
    )


_TITLE = _style(20, _BOLD)
_SECTION = _style(13, _BOLD, LIGHT.hue("neutral"), spaceBefore=18, spaceAfter=5, keepWithNext=True)
_HEADING = _style(9.5, _BOLD, spaceBefore=10, spaceAfter=4, keepWithNext=True)
_STRONG, _LEAD = _style(13, _BOLD, spaceAfter=7), _style(10.5, spaceAfter=6)
_GIST = _style(11, _BOLD, spaceAfter=3)
_BODY = _style(9, spaceAfter=4)
_CAPTION = _style(8, colour=LIGHT.muted, spaceBefore=3, spaceAfter=8)
_CODE = _style(7.5, _MONO, backColor="#F3F5F8", borderPadding=5, spaceBefore=8, spaceAfter=11)


def pdf_bytes(document: Document) -> bytes:
    _prepare()
    story = [_paragraph(document.title, _TITLE), _paragraph(document.subtitle, _CAPTION)]
    for number, (title, blocks) in enumerate(document.sections.items()):
        story += [platypus.PageBreak()] * (number == 1)
        story.append(_paragraph(title, _SECTION) if number else platypus.Spacer(0, 6))
        story += [flowable for block in blocks for flowable in _flowables(block)]
    content = io.BytesIO()
    margins: dict[str, Any] = {f"{s}Margin": _MARGIN for s in ("left", "right", "top", "bottom")}
    pages = platypus.SimpleDocTemplate(content, pagesize=A4, title=document.title, **margins)
    pages.build(story, onFirstPage=_footer, onLaterPages=_footer)
    return content.getvalue()


@cache
def _prepare() -> None:
    rl_config.useA85 = 0  # Encoding the images as ASCII takes seconds.
    for name in (_PLAIN, _BOLD, _MONO):
        path = Path(matplotlib.get_data_path(), "fonts", "ttf", f"{name}.ttf")
        pdfmetrics.registerFont(TTFont(name, str(path)))
    for name in _EAST_ASIAN:
        pdfmetrics.registerFont(UnicodeCIDFont(name))


def _footer(canvas: Canvas, _: object) -> None:
    canvas.setFont(_PLAIN, 7.5)
    canvas.setFillColor(LIGHT.muted)
    canvas.drawCentredString(A4[0] / 2, 28, f"Frontrace report · page {canvas.getPageNumber()}")


def _paragraph(text: str, style: ParagraphStyle) -> platypus.Flowable:
    lines = ("".join(c if c.isprintable() else " " for c in line) for line in text.splitlines())
    markup = re.sub(" (?= )", "&nbsp;", "<br/>".join(map(escape, lines)))
    for font, letters in _EAST_ASIAN.items():
        markup = letters.sub(rf'<font name="{font}">\g<0></font>', markup)
    return platypus.Paragraph(markup, style)


def _flowables(block: Block) -> Iterator[platypus.Flowable]:
    match block:
        case Text(text):
            yield _paragraph(text, _BODY)
        case Lead(text, strong):
            yield _paragraph(text, _STRONG if strong else _LEAD)
        case Cards():
            yield _cards(block)
        case Heading(text):
            yield _paragraph(text, _HEADING)
        case Code(text):
            yield _paragraph(text, _CODE)
        case Table():
            table = _table(block)
            yield platypus.KeepTogether([table]) if len(block.rows) <= _SHORT_TABLE else table
        case Image(png, caption):
            width, height = (side * min(1, _WIDTH / block.size[0]) for side in block.size)
            image = platypus.Image(io.BytesIO(png), width, height)
            image.keepWithNext = True
            yield from (image, _paragraph(caption, _CAPTION))


def _cards(block: Cards) -> platypus.Flowable:
    row = [[_paragraph(gist, _GIST), _paragraph(text, _BODY)] for gist, text in block.cards]
    whole = (0, 0), (-1, -1)
    style: list[Any] = [
        ("VALIGN", *whole, "TOP"),
        ("BACKGROUND", *whole, "#F3F5F8"),
        ("BACKGROUND", (0, 0), (0, 0), "#E9F3F2"),
        ("INNERGRID", *whole, 6, LIGHT.paper),
        *((f"{side}PADDING", *whole, 9) for side in ("LEFT", "RIGHT", "TOP", "BOTTOM")),
    ]
    return platypus.Table([row], _WIDTH / len(row), style=style, splitInRow=1, spaceAfter=8)


def _table(table: Table) -> platypus.Flowable:
    aligns = [TA_RIGHT if numeric else TA_LEFT for numeric in table.numeric]
    body, head = ([_style(8, font, alignment=a) for a in aligns] for font in (_PLAIN, _BOLD))
    if not table.header:
        body[0] = _style(8, colour=LIGHT.muted)
    headers = [list(table.header)] * bool(table.header)
    rows = headers + cells(table)
    # Short columns get what they need, and the long ones share the rest.
    needs = np.max([[pdfmetrics.stringWidth(c, _BOLD, 8) + 14 for c in row] for row in rows], 0)
    widths = np.minimum(needs, _WIDTH / len(needs))
    wants = needs - widths if (needs > widths).any() else needs
    widths += (_WIDTH - widths.sum()) * wants / wants.sum()
    paragraphs = [
        list(map(_paragraph, row, head if number < len(headers) else body))
        for number, row in enumerate(rows)
    ]
    style: list[Any] = [
        ("VALIGN", (0, 0), (-1, -1), "TOP"),
        ("LINEBELOW", (0, 0), (-1, -1), 0.3, LIGHT.frame),
        *[("LINEBELOW", (0, 0), (-1, 0), 0.6, LIGHT.muted)] * len(headers),
    ]
    return platypus.Table(
        paragraphs,
        widths.tolist(),
        style=style,
        repeatRows=len(headers),
        splitInRow=1,
        spaceBefore=4,
        spaceAfter=10,
    )
