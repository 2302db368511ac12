"""A document as one HTML file, which loads nothing else and runs no script."""

from base64 import b64encode
from importlib.resources import files

from jinja2 import Environment, StrictUndefined

from frontrace.figures import LIGHT
from frontrace.reports.document import Document, cells


def html_bytes(document: Document) -> bytes:
    environment = Environment(
        autoescape=True, undefined=StrictUndefined, trim_blocks=True, lstrip_blocks=True
    )
    environment.filters["base64"] = lambda content: b64encode(content).decode()
    environment.filters["cells"] = cells
    environment.filters["kind"] = lambda block: type(block).__name__
    template = (files("frontrace.reports") / "report.html.jinja").read_text(encoding="utf-8")
    page = environment.from_string(template).render(document=document, colours=LIGHT)
    return page.encode(errors="replace")
