"""What each net is marked on. Each loss comes with named parts for the progress bar."""

from collections.abc import Callable

import torch
from torch import Tensor, nn
from torch.nn import functional

from training.finder_data import BLANK_WEIGHT, HEAT, LOG_SIZE, OFFSET_X, PLACE_WEIGHT

Batch = dict[str, Tensor]
Loss = Callable[[nn.Module, Batch], dict[str, Tensor]]


def finder_loss(net: nn.Module, batch: Batch) -> dict[str, Tensor]:
    """A focal loss on the centres, eased near each true one, and L1 on place and size."""
    out, target = net(batch["pixels"]).float(), batch["target"]
    logit, heat = out[:, 0], target[:, HEAT]
    chance, centre = logit.sigmoid(), (heat == 1).float()
    missed = -centre * (1 - chance) ** 2 * functional.logsigmoid(logit)
    false = -((1 - heat) ** 4) * chance**2 * functional.logsigmoid(-logit) * target[:, BLANK_WEIGHT]
    error = (out[:, 1:] - target[:, OFFSET_X : LOG_SIZE + 1]).abs()
    place = (0.25 * (error[:, 0] + error[:, 1]) + 2 * error[:, 2]) * target[:, PLACE_WEIGHT]
    dice = centre.sum().clamp(min=1)
    return {"heat": (missed + 1.5 * false).sum() / dice, "place": place.sum() / dice}


def reader_loss(net: nn.Module, batch: Batch) -> dict[str, Tensor]:
    """Cross-entropy over the classes that a crop may be, with the pose and the maps where known."""
    logits, pose, maps = (out.float() for out in net(batch["pixels"], batch["up"]))
    return _class_and_pose(logits, pose, batch) | {"maps": _maps(maps, batch, (2, 5, 2, 25))}


def shape_loss(net: nn.Module, batch: Batch) -> dict[str, Tensor]:
    """As the reader's, and for the numerals: where each is, which counts, and how each lies."""
    logits, pose, maps, planes = (out.float() for out in net(batch["pixels"]))
    target, known = batch["planes"], batch["maps_known"]
    heat = functional.binary_cross_entropy_with_logits(planes[:, 0], target[:, 0], reduction="none")
    counts = target[:, 1].flatten(1)
    logs = planes[:, 1].flatten(1).log_softmax(1)
    error = functional.smooth_l1_loss(planes[:, 2:], target[:, 2:], reduction="none", beta=0.05)
    error = (error * torch.tensor((0.4, 0.4, 1.5, 1, 1))[:, None, None]).sum(1)
    return _class_and_pose(logits, pose, batch) | {
        "maps": _maps(maps, batch, (1, 2, 1)),
        "heat": 10 * (heat.mean((1, 2)) * known).mean(),
        "top": (torch.xlogy(counts, counts) - counts * logs).sum(1).mean(),
        "lie": (error * batch["planes_known"]).sum((1, 2)).mean(),
    }


def numeral_loss(net: nn.Module, batch: Batch) -> dict[str, Tensor]:
    logits, pose = (out.float() for out in net(batch["pixels"]))
    return _class_and_pose(logits, pose, batch)


def _class_and_pose(logits: Tensor, pose: Tensor, batch: Batch) -> dict[str, Tensor]:
    logs = logits.log_softmax(1)
    wrong = -torch.logsumexp(logs - 1e4 * (1 - batch["allowed"]), 1)
    error = functional.smooth_l1_loss(pose, batch["pose"], reduction="none", beta=0.03)
    return {
        # The small pull towards every class keeps a few wrong labels from being learnt by heart.
        "class": wrong.mean() - 0.002 * logs.mean(),
        "pose": (error * batch["pose_known"]).sum(1).mean(),
    }


def _maps(maps: Tensor, batch: Batch, weights: tuple[float, ...]) -> Tensor:
    each = functional.binary_cross_entropy_with_logits(maps, batch["maps"], reduction="none")
    return (each.mean((2, 3)) * batch["maps_known"][:, None] * torch.tensor(weights)).sum(1).mean()
