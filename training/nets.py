"""The nets. All take RGB bytes, (batch, height, width, 3)."""

import torch
from torch import Tensor, nn
from torch.nn import functional

from dicelens.vision.detect import numerals, pips, shapes

PIXEL_MIDDLE, PIXEL_SPREAD = 118, 64


def _conv(inputs: int, outputs: int, stride: int = 1, kernel: int = 3) -> nn.Sequential:
    return nn.Sequential(
        nn.Conv2d(inputs, outputs, kernel, stride, kernel // 2, bias=False),
        nn.BatchNorm2d(outputs),
        nn.ReLU(inplace=True),
    )


def _doubled(features: Tensor) -> Tensor:
    return functional.interpolate(features, scale_factor=2.0)


def _levelled(pixels: Tensor, margin: int) -> Tensor:
    """Levels come from a crop's middle, so that a dark die on a bright table keeps its marks."""
    crop = pixels.permute(0, 3, 1, 2).float()
    middle = crop[:, :, margin:-margin, margin:-margin]
    mean = middle.mean((1, 2, 3), keepdim=True)
    spread = (middle - mean).abs().mean((1, 2, 3), keepdim=True) + 4
    return ((crop - mean) / spread).clamp(-6, 6)


class _Residual(nn.Module):
    def __init__(self, width: int) -> None:
        super().__init__()
        self.inner = nn.Sequential(_conv(width, width), _conv(width, width)[:2])

    def forward(self, features: Tensor) -> Tensor:
        return functional.relu(features + self.inner(features))


class Finder(nn.Module):
    """A two-level feature pyramid that marks dice of any kind.

    The output is (batch, 4, height / 4, width / 4): the logit of a top face's centre, the offset
    to it in cells, and the logarithm of the edge over 24 pixels.
    """

    def __init__(self) -> None:
        super().__init__()
        self.fine = nn.Sequential(
            _conv(3, 16, 2), _conv(16, 32, 2), _conv(32, 48, 2), _Residual(48)
        )
        self.coarse = nn.Sequential(_conv(48, 80, 2), _Residual(80), _conv(80, 48))
        self.head = nn.Sequential(_conv(48, 48), nn.Conv2d(48, 16, 1))
        with torch.no_grad():
            self.head[1].bias[:4] = -4.0

    def forward(self, pixels: Tensor) -> Tensor:
        fine = self.fine((pixels.permute(0, 3, 1, 2).float() - PIXEL_MIDDLE) / PIXEL_SPREAD)
        return functional.pixel_shuffle(self.head(fine + _doubled(self.coarse(fine))), 2)


class _CropNet(nn.Module):
    """The layers that the reader and the shape net have alike, for a 64-pixel crop."""

    def __init__(self) -> None:
        super().__init__()
        self.at16 = nn.Sequential(_conv(3, 32, 2), _conv(32, 48, 2), _conv(48, 48))
        self.at8 = nn.Sequential(_conv(48, 96, 2), _Residual(96))
        self.at4 = nn.Sequential(_conv(96, 128, 2), _Residual(128))
        self.squeeze = _conv(128, 64, kernel=1)
        self.summary = nn.Sequential(
            nn.Flatten(), nn.Linear(1024, 160, bias=False), nn.BatchNorm1d(160), nn.ReLU()
        )
        self.up4, self.side8 = _conv(128, 48, kernel=1), _conv(96, 48, kernel=1)
        self.up8, self.side16 = _conv(48, 32), _conv(48, 32, kernel=1)


class Reader(_CropNet):
    """Reads the die in the middle of a 64-pixel crop.

    `up` is the lean that a flat die would have here, then 1; or three zeros if that is not known.
    It gives the classes' logits; the pose (offset in edges, log size, lean); and
    four 32-pixel maps of logits (top face, its pips, the whole die, the pips' centres).
    """

    def __init__(self) -> None:
        super().__init__()
        self.given_up = nn.Linear(3, 96, bias=False)
        nn.init.zeros_(self.given_up.weight)
        self.answers = nn.Linear(160, len(pips.CLASSES) + 5)
        self.maps = nn.Sequential(_conv(32, 32), nn.Conv2d(32, 16, 1))

    def forward(self, pixels: Tensor, up: Tensor) -> tuple[Tensor, Tensor, Tensor]:
        at16 = self.at16(_levelled(pixels, 12))
        at8 = self.at8[1](self.at8[0](at16) + 4 * self.given_up(up)[:, :, None, None])
        at4 = self.at4(at8)
        answers = self.answers(self.summary(self.squeeze(at4)))
        coarse = self.up8(self.side8(at8) + _doubled(self.up4(at4)))
        maps = functional.pixel_shuffle(self.maps(self.side16(at16) + _doubled(coarse)), 2)
        return answers[:, :-5], answers[:, -5:], maps


class ShapeNet(_CropNet):
    """Tells the shape of the die in the middle of a 64-pixel crop, and where its numerals are.

    It gives the shapes' logits; the whole die's pose, as the reader does; three 32-pixel maps of
    logits (body, ink, the whole die); and the seven 16-cell planes that `detect.shapes` names.
    """

    def __init__(self) -> None:
        super().__init__()
        self.verdict = nn.Linear(160, len(shapes.CLASSES) + 5)
        # Which face is on top depends on the whole die, and on where in the crop a face lies.
        self.context = nn.Linear(160, 48)
        self.places = nn.Parameter(torch.zeros(1, 48, 8, 8))
        self.planes = nn.Sequential(_conv(32, 48), nn.Conv2d(48, 12 + 7, 1))

    def forward(self, pixels: Tensor) -> tuple[Tensor, Tensor, Tensor, Tensor]:
        at16 = self.at16(_levelled(pixels, 12))
        at8 = self.at8(at16)
        at4 = self.at4(at8)
        summary = self.summary(self.squeeze(at4))
        whole = self.context(summary)[:, :, None, None] + 4 * self.places
        coarse = self.up8(self.side8(at8) + _doubled(self.up4(at4)) + whole)
        planes = self.planes(self.side16(at16) + _doubled(coarse))
        verdict, maps = self.verdict(summary), functional.pixel_shuffle(planes[:, :12], 2)
        return verdict[:, :-5], verdict[:, -5:], maps, planes[:, 12:]


class NumeralNet(nn.Module):
    """Reads the numeral in a 32-pixel close-up if it is about upright, and else says so.

    It gives the texts' logits, and the pose: offset in heights, log height, and turn in radians.
    """

    def __init__(self) -> None:
        super().__init__()
        self.layers = nn.Sequential(
            _conv(3, 24, 2, kernel=5),
            _conv(24, 32),
            _conv(32, 64, 2),
            _Residual(64),
            _conv(64, 96, 2),
            _conv(96, 96),
            nn.Flatten(),
            nn.Linear(96 * 16, 160, bias=False),
            nn.BatchNorm1d(160),
            nn.ReLU(),
        )
        self.answers = nn.Linear(160, numerals.NOT_UPRIGHT + 1 + 4)

    def forward(self, pixels: Tensor) -> tuple[Tensor, Tensor]:
        answers = self.answers(self.layers(_levelled(pixels, 6)))
        return answers[:, :-4], answers[:, -4:]
