"""`harness report`: writes the reports of stored runs again."""

from pathlib import Path

from harness.record.finding import find_runs, study_of_run
from harness.record.study import Study, find_study
from harness.reporting.writing import write_reports
from harness.results import read_results


def report(run: str | Path | None = None, study: Path = Path()) -> list[Path]:
    """Writes the Markdown, HTML and CSV of that run, or of each plan's deciding run, and returns them."""
    root = find_study(Path(study))
    paths = find_runs(run, root)  # all of one study
    home = Study(study_of_run(paths[0]) or root)
    runs = home.with_later_runs(map(read_results, paths))
    return [file for results in runs for file in write_reports(results, home.root / "reports")]
