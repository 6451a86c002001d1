"""Times `harness audit` on a long paper and a large run: `python -m benchmarks.audit.speed`."""

import json
import random
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterable, Iterator
from itertools import cycle
from pathlib import Path
from typing import Any

from benchmarks.speed.table import header, line

ROOT = Path(__file__).parents[2]
SIZES = [(12_000, 100_000), (120_000, 1_000_000)]  # words, values


def grown_run(values: int, chance: random.Random) -> dict[str, Any]:
    """The outcome-leak run, with its metrics for single pairs repeated for invented pairs."""
    stored = ROOT / "runs/outcome-leak/20270102-122613-ae62e0/results.json"
    run: dict[str, Any] = json.loads(stored.read_text(encoding="utf-8"))
    of_pairs = [metric for metric in run["metrics"] if "pair" in metric["labels"]]
    for index in range(values - len(run["metrics"])):
        copy, place = divmod(index, len(of_pairs))
        metric = of_pairs[place]
        labels = metric["labels"] | {"pair": f"{metric['labels']['pair']}_{copy}"}
        run["metrics"].append(metric | {"labels": labels, "value": chance.random()})
    return run


def quoting(run: dict[str, Any], chance: random.Random) -> Iterator[str]:
    """Sentences that each quote one of the run's values."""
    while True:
        metric = chance.choice(run["metrics"])
        if metric["value"] is not None:
            where = ", ".join(f"{key} {value}" for key, value in metric["labels"].items())
            yield f"For {where}, the {metric['metric'].replace('_', ' ')} was {metric['value']:.3f}."


def unrelated() -> Iterator[str]:
    """Write-ups of other experiments: a hard case, as each number and claim is searched for in vain."""
    return cycle(
        path.read_text(encoding="utf-8") for path in sorted(ROOT.glob("benchmarks/audit/write-ups/*/*.md"))
    )


def paper(passages: Iterable[str], words: int) -> str:
    taken = []
    for passage in passages:
        taken.append(passage)
        words -= len(passage.split())
        if words <= 0:
            break
    return "\n\n".join(taken)


def seconds_to_audit(write_up: Path, results: Path) -> float:
    started = time.perf_counter()
    command = [sys.executable, "-m", "harness", "audit", str(write_up), "--against", str(results)]
    done = subprocess.run(command, capture_output=True, text=True, check=False)
    if done.returncode not in (0, 1):
        raise SystemExit(done.stderr)
    return time.perf_counter() - started


def main() -> None:
    print(header("Words", "Values", "Quoting the run, s", "About other experiments, s"))
    with tempfile.TemporaryDirectory() as folder:
        write_up, results = Path(folder, "paper.md"), Path(folder, "results.json")
        for words, values in SIZES:
            chance = random.Random(0)
            run = grown_run(values, chance)
            results.write_text(json.dumps(run), encoding="utf-8")
            times = []
            for passages in (quoting(run, chance), unrelated()):
                write_up.write_text(paper(passages, words), encoding="utf-8")
                times.append(f"{seconds_to_audit(write_up, results):.1f}")
            print(line(f"{words:,}", f"{values:,}", *times), flush=True)


if __name__ == "__main__":
    main()
