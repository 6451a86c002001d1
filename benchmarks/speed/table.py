"""The benchmarks print Markdown tables, ready for docs/speed.md."""


def line(*cells: object) -> str:
    return f"| {' | '.join(map(str, cells))} |"


def header(*titles: str) -> str:
    return f"\n{line(*titles)}\n{line(*['---'] * len(titles))}"
