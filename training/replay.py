"""A replay buffer. Cutting a sample costs more than a GPU's step on it, so each is used again."""

import torch
from torch import Tensor

from training.fitting import DEVICE
from training.losses import Batch


class Replay:
    """Holds the samples of the latest so many harvests, which are all of one size."""

    def __init__(self, harvests: int) -> None:
        self._harvests, self._added = harvests, 0
        self._held: Batch = {}
        self._count = torch.zeros((), device=DEVICE)  # A tensor, so that a CUDA graph sees it grow.

    def add(self, samples: Batch) -> None:
        size = len(samples["pixels"])
        start = self._added % self._harvests * size
        for name, new in samples.items():
            if name not in self._held:
                shape = (self._harvests * size, *new.shape[1:])
                self._held[name] = torch.empty(shape, dtype=new.dtype, device=DEVICE)
            self._held[name][start : start + size] = new
        self._added += 1
        self._count.fill_(min(self._added, self._harvests) * size)

    def draw(self, size: int) -> Batch:
        """Samples at random, each under a slightly different light."""
        chosen = (torch.rand(size, device=DEVICE) * (self._count - 0.5)).long()
        drawn = {name: held.index_select(0, chosen) for name, held in self._held.items()}
        pixels = _relit(drawn.pop("pixels"))
        return {name: values.float() for name, values in drawn.items()} | {"pixels": pixels}


def _relit(pixels: Tensor) -> Tensor:
    def jitter(spread: float, channels: int = 1) -> Tensor:
        return (spread * torch.randn(len(pixels), 1, 1, channels, device=DEVICE)).exp()

    light = (pixels / 255).pow_(jitter(0.12)).mul_(255 * jitter(0.07) * jitter(0.04, 3))
    grain = torch.randn(*pixels.shape[:3], 1, device=DEVICE) * 0.7 * jitter(0.7)
    return light.add_(grain).clamp_(0, 255)
