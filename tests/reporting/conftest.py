from functools import cache

import pytest

from harness.reporting.writing import write_reports
from tests.reporting.odd_runs import extreme_run, odd_run
from tests.reporting.runs import RUNS


@pytest.fixture(scope="session")
def written(tmp_path_factory):
    """Gives the files of a run's report by their suffix, with its results as `.json`."""

    @cache
    def write(name):
        results = (RUNS | {"odd": odd_run(), "extreme": extreme_run()})[name]
        folder = tmp_path_factory.mktemp("reports")
        (folder / "results.json").write_bytes(results.to_json())
        return {path.suffix: path for path in (folder / "results.json", *write_reports(results, folder))}

    return write
