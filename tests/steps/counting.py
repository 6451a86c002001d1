"""Work, counted in lines of this package rather than in seconds."""

import sys


def lines_of(work):
    lines = 0

    def count(frame, event, argument):
        nonlocal lines
        # Libraries' calls vary by chance, as when they sort names that hold a hash.
        if not frame.f_globals.get("__name__", "").startswith("harness."):
            return None
        lines += 1
        return count

    before = sys.gettrace()
    sys.settrace(count)
    try:
        work()
    finally:
        sys.settrace(before)
    return lines
