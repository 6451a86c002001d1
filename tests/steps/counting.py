"""Work, counted in lines of this package rather than in seconds."""

import sys


def lines_of(work):
    lines = 0

    def count(frame, event, argument):
        nonlocal lines
        lines += 1
        return count if frame.f_globals.get("__name__", "").startswith("harness.") else None

    before = sys.gettrace()
    sys.settrace(count)
    try:
        work()
    finally:
        sys.settrace(before)
    return lines
