"""The Muon optimiser, in the precision that `autocast` sets.

PyTorch's own always works in bfloat16, which on a processor without it takes twice as long as
the rest of a training step.
"""

import math
from collections.abc import Sequence

import torch
from torch import Tensor

_MOMENTUM = 0.95
_WEIGHT_DECAY = 0.06


class Muon(torch.optim.Optimizer):
    """Steps each kernel along its momentum with the singular values evened out."""

    def __init__(self, kernels: Sequence[Tensor], rate: Tensor) -> None:
        super().__init__(kernels, {"lr": rate})

    def step(self, closure: None = None) -> None:
        rate = self.param_groups[0]["lr"]
        kept = 1 - rate * _WEIGHT_DECAY
        with torch.no_grad():
            for kernel in self.param_groups[0]["params"]:
                if kernel not in self.state:
                    self.state[kernel]["momentum"] = torch.zeros_like(kernel)
                momentum = self.state[kernel]["momentum"]
                momentum.lerp_(kernel.grad, 1 - _MOMENTUM)
                update = evened(kernel.grad.lerp(momentum, _MOMENTUM).flatten(1))
                kernel.mul_(kept)
                # This factor gives steps as large as AdamW's, so that both share a schedule.
                factor = 0.2 * math.sqrt(max(update.shape))
                kernel.addcmul_(update.view(kernel.shape), rate, value=-factor)


def evened(matrix: Tensor) -> Tensor:
    """The matrix with its singular values brought near 1, by five Newton-Schulz steps."""
    if len(matrix) > matrix.shape[1]:
        return evened(matrix.T).T.contiguous()
    matrix = matrix / matrix.norm().clamp(min=1e-7)
    for _ in range(5):
        gram = matrix @ matrix.T
        matrix = torch.addmm(
            matrix, gram.addmm(gram, gram, beta=-4.775, alpha=2.0315), matrix, beta=3.4445
        )
    return matrix
