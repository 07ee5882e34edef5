"""Trains one net, a step at a time, on a GPU if there is one."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import torch
from torch import nn

from training.losses import Batch, Loss
from training.muon import Muon

DEVICE = "cuda" if torch.cuda.is_available() else "cpu"
_WARM_UP_STEPS = 150
_STEPS_BEFORE_RECORDING = 3  # In which cuDNN chooses its kernels and the optimisers allocate.


@dataclass(frozen=True, slots=True)
class Course:
    """How one net learns, and from which kind of `samples`.

    A `pretrained` net takes AdamW's small steps throughout, so as to keep what it knows.
    """

    net: Callable[[], nn.Module]
    loss: Loss
    samples: str
    batch: int
    rate: float
    pretrained: bool = False


class Learner:
    """A net in training. `losses` are the parts of its loss, as running means."""

    def __init__(self, net: nn.Module, course: Course, draw: Callable[[], Batch]) -> None:
        self.net = net.to(DEVICE, memory_format=torch.channels_last).train()
        self.losses: Batch = {}
        self._course, self._draw, self._steps = course, draw, 0
        self._rate = torch.zeros((), device=DEVICE)
        kernels = [p for p in net.parameters() if p.ndim > 1 and len(p) > 16 and p.shape[1] > 3]
        kernels = [] if course.pretrained else kernels
        rest = [p for p in net.parameters() if not any(p is kernel for kernel in kernels)]
        adam = torch.optim.AdamW(
            rest, self._rate, (0.9, 0.98), weight_decay=0.0, capturable=DEVICE == "cuda"
        )
        self._optimisers = [adam, Muon(kernels, self._rate)] if kernels else [adam]
        self._stream = torch.cuda.Stream() if DEVICE == "cuda" else None
        self._graph: Any = None

    def step(self, share: float) -> None:
        """Take a step at this share of the course's rate.

        The nets are so small that a GPU would wait on Python. So a step is recorded as a CUDA
        graph, and the nets replay theirs side by side, each on its own stream.
        """
        self._steps += 1
        with torch.cuda.stream(self._stream):
            self._rate.fill_(self._course.rate * min(share, self._steps / _WARM_UP_STEPS))
            if self._stream is None or self._steps <= _STEPS_BEFORE_RECORDING:
                self._descend()
                return
            if self._graph is None:
                self._graph = torch.cuda.CUDAGraph()
                self.net.zero_grad()
                with torch.cuda.graph(self._graph, stream=self._stream):
                    self._descend()
            self._graph.replay()

    def _descend(self) -> None:
        # Half-width floats double the speed where a processor has them, and crawl where it has not.
        halves = DEVICE == "cuda" or bool(torch.cpu.get_capabilities().get("avx512_bf16"))
        batch = self._draw()
        with torch.autocast(DEVICE, torch.bfloat16, enabled=halves, cache_enabled=False):
            parts = self._course.loss(self.net, batch)
        self.net.zero_grad()
        torch.stack(list(parts.values())).sum().backward()
        with torch.autocast(DEVICE, torch.bfloat16, enabled=halves, cache_enabled=False):
            for optimiser in self._optimisers:
                optimiser.step()
        for name, part in parts.items():
            self.losses.setdefault(name, part.detach().clone()).lerp_(part.detach(), 0.02)
