"""Runs passes side by side on a CPU, each in a *lane* with its share of the cores.

Cores that share one pass wait for each other at every small operation, and all of them wait for Python.
"""

from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import CancelledError, ThreadPoolExecutor, wait
from functools import partial
from threading import Lock, get_ident
from typing import TypeVar

import torch

from harness.engine import Progress
from harness.engine.calling import for_inference

Task = TypeVar("Task")


def lanes_for_cpu() -> int:
    """Two, if the threads can be halved. Every further lane would add a pass to hold in memory."""
    return 1 if torch.get_num_threads() % 2 else 2


class Lanes:
    def __init__(self, most: int) -> None:
        self.most = most
        self._pool: ThreadPoolExecutor | None = None
        self._threads: list[int] = []
        self._failures: list[BaseException] = []

    @property
    def current(self) -> int:
        """The caller's lane."""
        return self._threads.index(get_ident()) if self._pool else 0

    def stop_if_failed(self) -> None:
        """Ends a task once another has failed, or Ctrl-C was pressed."""
        if self._failures:
            raise CancelledError

    def each(
        self,
        work: Callable[[Task, Progress], None],
        tasks: Sequence[Task],
        costs: Sequence[float],
        lanes: int,
        progress: Progress,
    ) -> None:
        """Does every task, the costliest first, in so many `lanes`.

        A task may call this too, and idle lanes then help it. Every lane has as many threads, so the numbers
        do not depend on which one takes a task.
        """
        shares, done, total, lock = [0.0] * len(tasks), 0.0, sum(costs), Lock()

        def tell(index: int, share: float) -> None:
            nonlocal done
            with lock:
                done += (share - shares[index]) * costs[index]
                shares[index] = share
                progress(min(done / total, 1))

        def do(index: int) -> None:
            work(tasks[index], partial(tell, index))
            tell(index, 1)

        order = sorted(range(len(tasks)), key=lambda index: -costs[index])
        # Once it is used up, it holds no task, so a helper that is still queued keeps no tensor alive.
        calls = iter([partial(do, index) for index in order])
        if self._pool:
            helpers = [self._pool.submit(self._take, calls) for _ in range(lanes - 1)]
            self._take(calls)
            wait([helper for helper in helpers if not helper.cancel()])
            self.stop_if_failed()
        elif lanes > 1 and len(tasks) > 1:
            self._side_by_side(calls, lanes)
        else:
            for call in calls:
                call()

    def _side_by_side(self, calls: Iterator[Callable[[], None]], lanes: int) -> None:
        threads = torch.get_num_threads()
        self._pool = ThreadPoolExecutor(lanes, "lane", self._enter, (max(1, threads // lanes),))
        # What this sets for the whole process must outlast each lane's own use of it.
        with for_inference():
            try:
                wait([self._pool.submit(self._take, calls) for _ in range(lanes)])
                if self._failures:
                    raise self._failures[0]
            finally:
                self._failures.append(CancelledError())
                self._pool.shutdown()
                self._pool, self._threads, self._failures = None, [], []
                torch.set_num_threads(threads)

    def _enter(self, threads: int) -> None:
        self._threads.append(get_ident())
        torch.get_num_threads()  # a thread's first use of torch resets its count
        torch.set_num_threads(threads)

    def _take(self, calls: Iterator[Callable[[], None]]) -> None:
        try:
            with for_inference():
                for call in calls:
                    self.stop_if_failed()
                    call()
        except BaseException as error:
            self._failures.append(error)
