"""Sets a report's blocks as CommonMark with tables, as GitHub and notebooks show it."""

import html
import re
from collections.abc import Iterable
from urllib.parse import quote

from harness.display.escaping import one_line, plain, unbroken
from harness.reporting import blocks

# Whatever could open markup, maths or a link. An interval's brackets and an underscore inside a word cannot.
_ACTIVE = re.compile(r"[\\`*<>&|~$#]|(?<![^\W_])_|_(?![^\W_])|\](?=[(\[:])|\[(?=[\^\[])|:(?=//)|(?<=www)\.")
_LIST_MARKER = re.compile(r"^(\d*)([-+.)])(?=\s|$|-)")


def markdown(content: Iterable[blocks.Block], plot_folder: str) -> str:
    return "\n\n".join(_block(block, plot_folder) for block in content) + "\n"


def _block(block: blocks.Block, plot_folder: str) -> str:
    match block:
        case blocks.Heading(level, line):
            return f"{'#' * level} {_line(line)}"
        case blocks.Paragraph(line):
            return _prose(line)
        case blocks.Quotation(text):
            return f"> {_span(blocks.Quoted(text))}"
        case blocks.Verbatim(text):
            fence = _fence(text, least=3)
            return f"{fence}text\n{plain(text)}\n{fence}"
        case blocks.Bullets(items):
            return "\n".join(f"- {_prose(item)}" for item in items)
        case blocks.Table():
            return _table(block)
        case blocks.Plots(plots):
            return "\n\n".join(
                f"![{_escaped(plot.name)}]({quote(plot_folder)}/{quote(plot.name)}.svg)\n\n"
                f"*{_line(plot.caption)}*"
                for plot in plots
            )
        case blocks.Folded(summary, inside):
            head = f"<details>\n<summary>{html.escape(one_line(summary))}</summary>"
            return f"{head}\n\n{markdown(inside, plot_folder)}\n</details>"


def _table(table: blocks.Table) -> str:
    columns = table.columns
    head, *body = (
        [_line(row[index], in_table=True) for index in columns] for row in (table.head, *table.rows)
    )
    rule = ["---:" if index in table.numeric else "---" for index in columns]
    text = "\n".join(f"| {' | '.join(cells)} |" for cells in (head, rule, *body))
    return f"{_line(table.caption)}\n\n{text}" if table.caption else text


def _prose(line: blocks.Line) -> str:
    return _LIST_MARKER.sub(r"\1\\\2", _line(line))


def _line(line: blocks.Line, *, in_table: bool = False) -> str:
    return "".join(_span(span, in_table=in_table) for span in line).strip()


def _span(span: blocks.Span, *, in_table: bool = False) -> str:
    match span:
        case blocks.Name(text):
            code, fence = one_line(text) or " ", _fence(text, least=1)
            padding = " " * ("`" in code)
            # A table splits on pipes before it looks for code.
            return fence + padding + (code.replace("|", "\\|") if in_table else code) + padding + fence
        case blocks.Quoted(text):
            return f"“{_escaped(one_line(text))}”"
        case blocks.Mark(verdict):
            return f"**{verdict.upper()}**"
        case blocks.Aside(text) | str(text):
            return _escaped(unbroken(text))


def _escaped(text: str) -> str:
    return _ACTIVE.sub(r"\\\g<0>", text)


def _fence(text: str, least: int) -> str:
    return "`" * max([least, *(len(run) + 1 for run in re.findall("`+", text))])
