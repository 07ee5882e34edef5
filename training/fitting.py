"""The training loop: seeded by step, so that a run resumed from its checkpoint is the same run."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import torch
from torch import nn

from training.losses import Loss
from training.muon import Muon
from training.render.records import Array, Rng

_SAVE_EVERY = 200


@dataclass(frozen=True, slots=True)
class Schedule:
    """The learning rate climbs to `rate`, holds for a third of the steps, then falls to nothing."""

    steps: int
    batch: int
    rate: float

    def rate_at(self, step: int) -> float:
        return self.rate * min((step + 1) / 100, 1, 1.5 * (1 - step / self.steps))


def fit(
    net: nn.Module,
    draw: Callable[[Rng, int], dict[str, Array]],
    loss: Loss,
    schedule: Schedule,
    seed: tuple[int, ...],
    checkpoint: Path,
    report: Callable[[int, str], None],
) -> None:
    """Train `net` in place, going on from `checkpoint` if it exists."""
    net.to(memory_format=torch.channels_last).train()
    kernels = [p for p in net.parameters() if p.ndim > 1 and len(p) > 16 and p.shape[1] > 3]
    rest = [p for p in net.parameters() if not any(p is kernel for kernel in kernels)]
    optimisers = [Muon(kernels), torch.optim.AdamW(rest, betas=(0.9, 0.98), weight_decay=0.0)]
    start = 0
    if checkpoint.exists():
        saved = torch.load(checkpoint)
        start = saved["step"]
        for part, state in zip((net, *optimisers), saved["states"], strict=True):
            part.load_state_dict(state)
    # Half-width floats double the speed where the processor has them, and crawl where it has not.
    halves = bool(torch.cpu.get_capabilities().get("avx512_bf16"))
    running: dict[str, float] = {}
    for step in range(start, schedule.steps):
        drawn = draw(np.random.default_rng((*seed, step)), schedule.batch)
        with torch.autocast("cpu", torch.bfloat16, enabled=halves):
            parts = loss(net, {name: torch.from_numpy(array) for name, array in drawn.items()})
        net.zero_grad()
        sum(parts.values(), torch.zeros(())).backward()
        for optimiser in optimisers:
            optimiser.param_groups[0]["lr"] = schedule.rate_at(step)
            with torch.autocast("cpu", torch.bfloat16, enabled=halves):
                optimiser.step()
        for name, part in parts.items():
            running[name] = 0.99 * running.get(name, part.item()) + 0.01 * part.item()
        report(step + 1, " ".join(f"{name} {value:.3f}" for name, value in running.items()))
        if (step + 1) % _SAVE_EVERY == 0 or step + 1 == schedule.steps:
            states = [part.state_dict() for part in (net, *optimisers)]
            torch.save({"step": step + 1, "states": states}, checkpoint.with_suffix(".partial"))
            checkpoint.with_suffix(".partial").replace(checkpoint)
