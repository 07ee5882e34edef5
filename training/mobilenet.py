"""MobileNetV3-Large (Howard et al., 2019) up to its last features, for the verifier.

The layers are named as timm names them, so that its weights load. timm itself would bring
torchvision, which does not import beside a CPU build of PyTorch from another index.
"""

from collections import OrderedDict

import torch
from huggingface_hub import hf_hub_download
from safetensors.torch import load_file
from torch import Tensor, nn
from torch.nn import functional

WIDTH = 960
_WEIGHTS = "timm/mobilenetv3_large_100.ra_in1k"
_FROZEN_STAGES = 2  # Edges and blobs are the same on dice as on anything.
# Each block's kernel, inner width, width and stride, and the width of its squeeze, if it has one.
_STAGES = (
    ((3, 64, 24, 2, 0), (3, 72, 24, 1, 0)),
    ((5, 72, 40, 2, 24), (5, 120, 40, 1, 32), (5, 120, 40, 1, 32)),
    ((3, 240, 80, 2, 0), (3, 200, 80, 1, 0), (3, 184, 80, 1, 0), (3, 184, 80, 1, 0)),
    ((3, 480, 112, 1, 120), (3, 672, 112, 1, 168)),
    ((5, 672, 160, 2, 168), (5, 960, 160, 1, 240), (5, 960, 160, 1, 240)),
)


def _named(**layers: nn.Module) -> nn.Sequential:
    return nn.Sequential(OrderedDict(layers))


def _pointwise(inputs: int, outputs: int) -> nn.Conv2d:
    return nn.Conv2d(inputs, outputs, 1, bias=False)


class _Depthwise(nn.Conv2d):
    """Frozen, and in 32 bits where it strides: else its gradients take most of a CPU's step."""

    def __init__(self, width: int, kernel: int, stride: int) -> None:
        super().__init__(width, width, kernel, stride, kernel // 2, groups=width, bias=False)
        self.requires_grad_(False)

    def forward(self, features: Tensor) -> Tensor:
        if self.stride[0] == 1:
            return super().forward(features)
        with torch.autocast(features.device.type, enabled=False):
            return super().forward(features.float()).to(features.dtype)


class _Squeeze(nn.Module):
    def __init__(self, width: int, squeezed: int) -> None:
        super().__init__()
        self.conv_reduce, self.conv_expand = (
            nn.Conv2d(width, squeezed, 1),
            nn.Conv2d(squeezed, width, 1),
        )

    def forward(self, features: Tensor) -> Tensor:
        summary = self.conv_reduce(features.mean((2, 3), keepdim=True)).relu()
        return features * functional.hardsigmoid(self.conv_expand(summary))


class _Block(nn.Sequential):
    """Layers whose input is added to their output, if the two are of one shape."""

    def __init__(self, keeps_shape: bool, **layers: nn.Module) -> None:
        super().__init__(OrderedDict(layers))
        self.keeps_shape = keeps_shape

    def forward(self, features: Tensor) -> Tensor:
        out = super().forward(features)
        return features + out if self.keeps_shape else out


def mobilenet() -> nn.Module:
    """From levelled pixels to `WIDTH` features for each square of 32 pixels."""
    first = _Block(
        True, conv_dw=_Depthwise(16, 3, 1), bn1=nn.BatchNorm2d(16), act=nn.ReLU(),
        conv_pw=_pointwise(16, 16), bn2=nn.BatchNorm2d(16),
    )  # fmt: skip
    stages, inputs = [nn.Sequential(first)], 16
    for number, blocks in enumerate(_STAGES):
        stages.append(nn.Sequential())
        activation = nn.ReLU if number < 2 else nn.Hardswish
        for kernel, inner, width, stride, squeezed in blocks:
            block = _Block(
                (inputs, stride) == (width, 1),
                conv_pw=_pointwise(inputs, inner), bn1=nn.BatchNorm2d(inner), act1=activation(),
                conv_dw=_Depthwise(inner, kernel, stride), bn2=nn.BatchNorm2d(inner),
                act2=activation(), se=_Squeeze(inner, squeezed) if squeezed else nn.Identity(),
                conv_pwl=_pointwise(inner, width), bn3=nn.BatchNorm2d(width),
            )  # fmt: skip
            stages[-1].append(block)
            inputs = width
    last = _named(conv=_pointwise(inputs, WIDTH), bn1=nn.BatchNorm2d(WIDTH), act=nn.Hardswish())
    for stage in stages[:_FROZEN_STAGES]:
        stage.requires_grad_(False)
    return _named(
        conv_stem=nn.Conv2d(3, 16, 3, 2, 1, bias=False).requires_grad_(False),
        bn1=nn.BatchNorm2d(16).requires_grad_(False),
        act=nn.Hardswish(),
        blocks=nn.Sequential(*stages, nn.Sequential(last)),
    )


def load_pretrained(net: nn.Module) -> None:
    """Give it the weights that were learnt on ImageNet, from the Hugging Face hub."""
    learnt = load_file(hf_hub_download(_WEIGHTS, "model.safetensors"))
    net.load_state_dict({name: learnt[name] for name in net.state_dict()})
