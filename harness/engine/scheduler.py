"""Cuts a request into groups that fit in memory, and runs them here or remotely."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

import torch

from harness.engine import Progress, Settings, ignore_progress
from harness.engine.budget import Budget, groups, in_packing_order, out_of_memory, plan_budget
from harness.engine.calling import Result, call
from harness.engine.limits import length_of
from harness.engine.network import Network, Unsupported
from harness.engine.precision import in_float32
from harness.errors import InputError, Problem, RunError
from harness.prompts.prompt import Prompt

GroupWork = Callable[[Network, Sequence[Prompt], bool, Budget, Progress], Result]
# Told places in a request's prompts, the member of a group at each place, and that group's result.
Keep = Callable[[list[int], list[int], Result], None]


def unsupported(name: str, reason: Unsupported) -> InputError:
    help = "use a decoder-only language model; docs/engine.md lists the tested families"
    return InputError(Problem(name, f"the engine cannot run this model: {reason}", help))


class Scheduler:
    def __init__(self, network: Network, name: str, settings: Settings) -> None:
        self.network, self.name, self.settings = network, name, settings
        self.call: Callable[..., Any] = partial(call, network.model, settings.remote)
        self.dtype = network.model.dtype  # of the arithmetic
        self._halvings = 0

    @property
    def device(self) -> str:
        if self.settings.remote is True:
            return "NDIF"
        devices = {"offloaded" if on.type == "meta" else _named(on) for on in self.network.model.devices}
        return ", ".join(sorted(devices))

    def run(
        self,
        work: GroupWork[Result],
        prompts: Sequence[Prompt],
        packed: bool,
        keep: Keep[Result],
        progress: Progress,
        written: int = 0,
    ) -> None:
        """Each distinct prompt is run once. `written` is how many tokens the model may add to one."""
        if self.dtype != self.network.model.dtype:
            work = partial(_widened, work)
        waiting: dict[Prompt, list[int]] = {}
        for place, prompt in enumerate(prompts):
            waiting.setdefault(prompt, []).append(place)
        distinct = len(waiting)

        def run_waiting(budget: Budget) -> None:
            ordered = in_packing_order(waiting, packed)

            def run_group(group: Sequence[Prompt], within: Progress) -> None:
                told = ignore_progress if self.settings.remote else within
                result = self.call(work, self.network, group, packed, budget, told)
                members = [member for member, prompt in enumerate(group) for _ in waiting[prompt]]
                keep([place for prompt in group for place in waiting[prompt]], members, result)
                for prompt in group:
                    del waiting[prompt]

            def of_all(share: float) -> None:
                progress(1 - (1 - share) * len(ordered) / distinct)

            if written and not packed:  # the model's own cache takes no padding
                parts = [[prompt] for prompt in ordered]
            else:
                parts = [ordered[part] for part in groups(ordered, packed, budget)]
            self.network.lanes.each(run_group, parts, list(map(len, parts)), budget.lanes, of_all)

        self.fitting(max(length_of(prompt, written) for prompt in prompts), run_waiting, written)
        progress(1)

    def fitting(self, length: int, attempt: Callable[[Budget], Result], written: int = 0) -> Result:
        """Halves the budget, for the rest of the run, until the attempt fits in memory."""
        while True:
            budget = plan_budget(
                self.network, self.dtype, length, written, self.settings.memory_gb, self._halvings
            )
            try:
                return attempt(budget)
            except Unsupported as reason:
                raise unsupported(self.name, reason) from reason
            except (RuntimeError, MemoryError) as error:
                if not out_of_memory(error):
                    raise
                if budget.tokens == 1:
                    self._halvings = 0
                    message = f"{self.device} ran out of memory on a single prompt of {length} tokens"
                    help = "free some memory, shorten the prompts, or spread the model with device_map=auto"
                    raise RunError(Problem(self.name, message, help)) from error
            self._halvings += 1


def _widened(work: GroupWork[Result], network: Network, *arguments: Any) -> Result:
    with in_float32(network.model.dtype):
        return work(network, *arguments)


def _named(device: torch.device) -> str:
    return f"{device} ({torch.cuda.get_device_name(device)})" if device.type == "cuda" else str(device)
