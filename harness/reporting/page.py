"""Sets a report's blocks as HTML that needs nothing else: no script, no font, no request."""

from collections.abc import Sequence
from functools import cache

from jinja2 import Environment, PackageLoader, StrictUndefined

from harness.display.escaping import one_line, plain
from harness.reporting import blocks
from harness.reporting.plots.canvas import IN_THE_DARK


def page(content: Sequence[blocks.Block], title: str) -> str:
    return _templates().get_template("page.html").render(title=title, content=content)


def fragment(content: Sequence[blocks.Block]) -> str:
    """The report for another page to hold. Its styles reach nothing outside it."""
    return _templates().get_template("report.html").render(content=content)


@cache
def _templates() -> Environment:
    templates = Environment(
        loader=PackageLoader("harness.reporting"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
    )
    templates.filters.update(
        kind=lambda part: type(part).__name__, bare=blocks.bare, one_line=one_line, plain=plain
    )
    templates.globals["in_the_dark"] = IN_THE_DARK
    return templates
