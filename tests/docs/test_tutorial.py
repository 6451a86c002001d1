from tests.docs.pages import ROOT, follow


def test_the_tutorial_does_what_it_says(tmp_path):
    *typed, (_, _, printed_by_python) = follow(ROOT / "docs/tutorial.md", tmp_path)
    assert [
        (command.split()[1], status) for command, status, _ in typed if command.startswith("harness")
    ] == [
        ("init", 0),
        ("check", 0),
        ("run", 0),
        ("register", 0),
        ("run", 1),
        ("run", 3),
        ("audit", 1),
        ("audit", 0),
        ("log", 0),
        ("verify", 0),
    ]
    assert "inconclusive True" in printed_by_python
