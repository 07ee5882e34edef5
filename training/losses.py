"""What each net is marked on. Each loss comes with named parts for the progress bar."""

from collections.abc import Callable

import torch
from torch import Tensor, nn
from torch.nn import functional

from dicelens.vision.detect.pips import OTHER_DIE
from training.finder_data import BLANK_WEIGHT, HEAT, LOG_SIZE, OFFSET_X, PLACE_WEIGHT
from training.reader_data import READERS_PART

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
    logits, pose, maps = (out.float() for out in net(batch["pixels"][READERS_PART], batch["up"]))
    allowed = batch["allowed"]
    other = allowed[:, OTHER_DIE:].amax(1, keepdim=True)
    batch = batch | {"allowed": torch.cat([allowed[:, :OTHER_DIE], other], 1)}
    return _class_and_pose(logits, pose, batch) | {"maps": _maps(maps, batch, (2, 5, 2, 25))}


def verifier_loss(net: nn.Module, batch: Batch) -> dict[str, Tensor]:
    return {"class": _class(net(batch["pixels"]).float(), batch["allowed"])}


def shape_loss(net: nn.Module, batch: Batch) -> dict[str, Tensor]:
    """As the reader's, and for the numerals: where each is, which counts, and how each lies."""
    logits, pose, maps, planes = (out.float() for out in net(batch["pixels"]))
    target, known = batch["planes"], batch["maps_known"]
    heat = functional.binary_cross_entropy_with_logits(planes[:, 0], target[:, 0], reduction="none")
    counts = target[:, 1].flatten(1)
    logs = planes[:, 1].flatten(1).log_softmax(1)
    error = functional.smooth_l1_loss(planes[:, 2:], target[:, 2:], reduction="none", beta=0.05)
    error = _weighed(error, (0.4, 0.4, 1.5, 1, 1))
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
    error = functional.smooth_l1_loss(pose, batch["pose"], reduction="none", beta=0.03)
    return {
        "class": _class(logits, batch["allowed"]),
        "pose": (error * batch["pose_known"]).sum(1).mean(),
    }


def _class(logits: Tensor, allowed: Tensor) -> Tensor:
    logs = logits.log_softmax(1)
    wrong = -torch.logsumexp(logs - 1e4 * (1 - allowed), 1)
    # The small pull towards every class keeps a few wrong labels from being learnt by heart.
    return wrong.mean() - 0.002 * logs.mean()


def _weighed(parts: Tensor, weights: tuple[float, ...]) -> Tensor:
    """The sum over the second axis. A tensor of the weights could not be made in a CUDA graph."""
    return torch.stack([w * part for w, part in zip(weights, parts.unbind(1), strict=True)]).sum(0)


def _maps(maps: Tensor, batch: Batch, weights: tuple[float, ...]) -> Tensor:
    each = functional.binary_cross_entropy_with_logits(maps, batch["maps"], reduction="none")
    return (_weighed(each.mean((2, 3)), weights) * batch["maps_known"]).mean()
