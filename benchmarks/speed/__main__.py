"""Times the same work through harness, nnsight and TransformerLens, and checks that the numbers agree."""

import argparse
import sys
from collections.abc import Iterator, Sequence

import harness.engine  # noqa: F401  (before torch, as in a real run, since it sets how torch's threads wait)

# isort: split
import torch

from benchmarks import probe_fits
from benchmarks.speed.cases import CASES, MODELS, Case
from benchmarks.speed.ours import Measured, measure
from benchmarks.speed.replay import Timing
from benchmarks.speed.table import header, line
from benchmarks.speed.theirs import PYTHONS, time_peer

QUICK = ("patch", "steer", "ablate")
TIMED_TOKENS, QUICK_TIMED_TOKENS = 2100, 1
# Of a difference of two logits. Those of GPT-2 lie near -100, where float32 has steps of 1e-5.
AGREEMENT = 3e-4
OTHER_ANSWERS = 0.05  # rounding tips a draw now and then
PROBE_ROWS, PROBE_LAYERS, PROBE_AIM = 849, 2, 3


def verdict(ratio: float, aim: float | None) -> str:
    return "" if aim is None else f"{aim}× {'met' if ratio >= aim else 'MISSED'}"


def agrees(timing: Timing) -> bool:
    return timing.error <= AGREEMENT and timing.other_answers <= OTHER_ANSWERS * timing.answers


def lines(case: Case, ours: Measured, theirs: Sequence[Timing], start_ups: Sequence[float]) -> Iterator[str]:
    lengths = [len(prompt.ids) for prompt in ours.calls[-1].prompts]
    ratio = min(timing.seconds for timing in theirs) / ours.seconds
    difference = f"{max(timing.error for timing in theirs):.0e}"
    if answers := sum(timing.answers for timing in theirs):
        difference = f"{sum(timing.other_answers for timing in theirs)} of {answers} answers"
    yield line(
        case.about,
        f"{min(lengths)}–{max(lengths)}",
        f"{ours.seconds:.2f}",
        f"{ours.floor / ours.seconds:.0%}",
        *(f"{timing.seconds:.1f} ({timing.share:.0%})" for timing in theirs),
        f"{ratio:.1f}×",
        verdict(ratio, case.aim),
        difference + ("" if all(map(agrees, theirs)) else " DISAGREE"),
    )
    if ours.command_seconds:
        totals = [timing.seconds + start_up for timing, start_up in zip(theirs, start_ups, strict=True)]
        times = f"{ours.command_seconds:.2f}", "", *(f"{total:.1f}" for total in totals)
        yield line(
            "the same, by the command, start-up included",
            "",
            *times,
            f"{min(totals) / ours.command_seconds:.1f}×",
            "",
            "",
        )


def compare(model: str, cases: Sequence[Case], peers: Sequence[str], timed_tokens: int) -> bool:
    """Prints the model's table, and says whether all numbers agreed."""
    measured = []
    for case in cases:
        print(f"{model}: {case.name}", file=sys.stderr)
        measured.append(measure(case, model))
    start_ups, timings = [], []
    for peer in peers:
        print(f"{model}: {peer}", file=sys.stderr)
        start_up, by_case = time_peer(peer, MODELS[model][0], [ours.calls for ours in measured], timed_tokens)
        start_ups.append(start_up)
        timings.append(by_case)
    titles = [model, "Tokens", "harness, s", "Of the floor's rate", *(f"{peer}, s" for peer in peers)]
    print(header(*titles, "Ratio", "Aim", "Largest difference"))
    for case, ours, *theirs in zip(cases, measured, *timings, strict=True):
        print(*lines(case, ours, theirs, start_ups), sep="\n", flush=True)
    return all(agrees(timing) for by_case in timings for timing in by_case)


def main() -> int:
    names = [*(case.name for case in CASES), "probe"]
    parser = argparse.ArgumentParser("python -m benchmarks.speed", description=__doc__)
    parser.add_argument("--quick", action="store_true", help="three rows, and one batch of each for a peer")
    parser.add_argument("--only", nargs="+", choices=names, metavar="ROW", help=", ".join(names))
    parser.add_argument("--models", nargs="+", choices=MODELS, default=list(MODELS))
    options = parser.parse_args()
    chosen = options.only or (QUICK if options.quick else names)
    peers = [peer for peer, python in PYTHONS.items() if python.exists()]

    print(f"float32 on {torch.get_num_threads()} threads, torch {torch.__version__}.")
    print("In brackets is the share of the work that a peer ran. Its time is scaled from that, by tokens.")
    if len(peers) < len(PYTHONS):
        print("TransformerLens is left out: `make bench` installs it in .venv-lens.")
    cases = [case for case in CASES if case.name in chosen]
    timed_tokens = QUICK_TIMED_TOKENS if options.quick else TIMED_TOKENS
    agreed = [compare(model, cases, peers, timed_tokens) for model in options.models if cases]
    if "probe" in chosen:
        probe = probe_fits.compare(*probe_fits.synthetic(PROBE_ROWS, PROBE_LAYERS))
        print(
            f"\nA probe's {probe.fits} fits on {PROBE_ROWS} rows: harness {probe.harness_seconds:.2f} s, "
            f"scikit-learn {probe.plain_seconds:.1f} s, {probe.ratio:.1f}× "
            f"({verdict(probe.ratio, PROBE_AIM)}); F1 differs by at most {probe.difference:.4f}."
        )
    return 0 if all(agreed) else 1


if __name__ == "__main__":
    sys.exit(main())
