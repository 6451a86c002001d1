"""Writes a run's Markdown, HTML, CSV and SVG files."""

from pathlib import Path

from harness.errors import InputError, Problem
from harness.files import write_whole
from harness.reporting import content, title
from harness.reporting.blocks import Plots
from harness.reporting.file_names import file_name
from harness.reporting.markdown import markdown
from harness.reporting.page import page
from harness.reporting.spreadsheet import spreadsheet
from harness.results import Results


def write_reports(results: Results, folder: Path) -> list[Path]:
    """Writes and returns `folder/PLAN/RUN.md`, `.html` and `.csv`. Plots go beside them, in `RUN-plots`."""
    home, stem = folder / file_name(results.name), file_name(results.run or "report")
    plot_folder = home / f"{stem}-plots"
    blocks = content.report(results)
    plots = {
        plot_folder / f"{plot.name}.svg": plot.svg
        for block in blocks
        if isinstance(block, Plots)
        for plot in block.plots
    }
    reports = {
        home / f"{stem}.md": markdown(blocks, plot_folder.name),
        home / f"{stem}.html": page(blocks, title.text(results)),
        home / f"{stem}.csv": spreadsheet(results),
    }
    for link in filter(Path.is_symlink, (home, plot_folder)):
        raise InputError(Problem(str(link), "this link would take the report elsewhere", "remove the link"))
    for path, text in (plots | reports).items():
        try:
            write_whole(path, text.encode())
        except OSError as error:
            message = f"cannot write the report: {error.strerror}"
            help = "make room or allow writing there, then run `harness report`"
            raise InputError(Problem(str(path), message, help)) from error
    return list(reports)
