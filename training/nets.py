"""The nets. All take RGB bytes, (batch, height, width, 3)."""

import torch
from torch import Tensor, nn
from torch.nn import functional

from dicelens.vision.detect import numerals, pips, shapes, verifier
from training.mobilenet import WIDTH, mobilenet

PIXEL_MIDDLE, PIXEL_SPREAD = 118, 64


def _conv(inputs: int, outputs: int, stride: int = 1, kernel: int = 3) -> nn.Sequential:
    return nn.Sequential(
        nn.Conv2d(inputs, outputs, kernel, stride, kernel // 2, bias=False),
        nn.BatchNorm2d(outputs),
        nn.ReLU(inplace=True),
    )


def _in_fours(pixels: Tensor) -> Tensor:
    """Four pixels of a row as one of twelve channels, since three channels are slow in 8 bits."""
    return pixels.reshape(*pixels.shape[:2], -1, 12)


def _patches(outputs: int) -> nn.Sequential:
    """A first layer that takes patches of 4 by 4 pixels, which come in fours."""
    patches = nn.Conv2d(12, outputs, (4, 1), (4, 1), bias=False)
    return nn.Sequential(patches, nn.BatchNorm2d(outputs), nn.ReLU(inplace=True))


def _doubled(features: Tensor) -> Tensor:
    return functional.interpolate(features, scale_factor=2.0)


def _levelled(pixels: Tensor, margin: int, across: int = 0) -> Tensor:
    """Levels come from a crop's middle, so that a dark die on a bright table keeps its marks."""
    crop = pixels.permute(0, 3, 1, 2).float()
    across = across or margin
    middle = crop[:, :, margin:-margin, across:-across]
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
        self.fine, self.coarse, width = self._levels()
        self.head = nn.Sequential(_conv(width, width), nn.Conv2d(width, 16, 1))
        with torch.no_grad():
            self.head[1].bias[:4] = -4.0

    def _levels(self) -> tuple[nn.Module, nn.Module, int]:
        fine = nn.Sequential(_conv(3, 16, 2), _conv(16, 32, 2), _conv(32, 48, 2), _Residual(48))
        return fine, nn.Sequential(_conv(48, 80, 2), _Residual(80), _conv(80, 48)), 48

    def forward(self, pixels: Tensor) -> Tensor:
        fine = self.fine((pixels.permute(0, 3, 1, 2).float() - PIXEL_MIDDLE) / PIXEL_SPREAD)
        return functional.pixel_shuffle(self.head(fine + _doubled(self.coarse(fine))), 2)


class LiveFinder(Finder):
    """As the finder, for a quarter of the work."""

    def _levels(self) -> tuple[nn.Module, nn.Module, int]:
        coarse = _conv(32, 48, 2), _conv(48, 48), _conv(48, 48), _conv(48, 32, kernel=1)
        fine = nn.Sequential(_patches(32), _conv(32, 32, 2), _conv(32, 32))
        return fine, nn.Sequential(*coarse), 32

    def forward(self, pixels: Tensor) -> Tensor:
        return super().forward(_in_fours(pixels))


class _CropNet(nn.Module):
    """The layers that the readers and the shape net have alike, for a 64-pixel crop.

    `widths` are those at 16, 8 and 4 cells a side, and of the coarser map that leads to the masks.
    """

    def __init__(self, at16: nn.Module, widths: tuple[int, int, int, int]) -> None:
        super().__init__()
        fine, middle, coarse, rising = widths
        self.at16 = at16
        self.at8 = nn.Sequential(_conv(fine, middle, 2), _Residual(middle))
        self.at4 = nn.Sequential(_conv(middle, coarse, 2), _Residual(coarse))
        self.squeeze = _conv(coarse, coarse // 2, kernel=1)
        self.summary = nn.Sequential(
            nn.Flatten(), nn.Linear(8 * coarse, 160, bias=False), nn.BatchNorm1d(160), nn.ReLU()
        )
        self.up4, self.side8 = _conv(coarse, rising, kernel=1), _conv(middle, rising, kernel=1)
        self.up8, self.side16 = _conv(rising, 32), _conv(fine, 32, kernel=1)


class Reader(_CropNet):
    """Reads the die in the middle of a 64-pixel crop.

    `up` is the lean that a flat die would have here, then 1; or three zeros if that is not known.
    It gives the classes' logits; the pose (offset in edges, log size, lean); and
    four 32-pixel maps of logits (top face, its pips, the whole die, the pips' centres).
    """

    def __init__(self) -> None:
        at16, widths, maps = self._layers()
        super().__init__(at16, widths)
        self.given_up = nn.Linear(3, widths[1], bias=False)
        nn.init.zeros_(self.given_up.weight)
        self.answers = nn.Linear(160, len(pips.CLASSES) + 5)
        self.maps = nn.Sequential(_conv(32, maps), nn.Conv2d(maps, 16, 1))

    def _layers(self) -> tuple[nn.Module, tuple[int, int, int, int], int]:
        at16 = nn.Sequential(_conv(3, 32, 2), _conv(32, 48, 2), _conv(48, 48))
        return at16, (48, 96, 128, 48), 32

    def _prepared(self, pixels: Tensor) -> Tensor:
        return _levelled(pixels, 12)

    def forward(self, pixels: Tensor, up: Tensor) -> tuple[Tensor, Tensor, Tensor]:
        at16 = self.at16(self._prepared(pixels))
        at8 = self.at8[1](self.at8[0](at16) + 4 * self.given_up(up)[:, :, None, None])
        at4 = self.at4(at8)
        answers = self.answers(self.summary(self.squeeze(at4)))
        coarse = self.up8(self.side8(at8) + _doubled(self.up4(at4)))
        maps = functional.pixel_shuffle(self.maps(self.side16(at16) + _doubled(coarse)), 2)
        return answers[:, :-5], answers[:, -5:], maps


class LiveReader(Reader):
    """As the reader, for two fifths of the work."""

    def _layers(self) -> tuple[nn.Module, tuple[int, int, int, int], int]:
        return nn.Sequential(_patches(32), _conv(32, 32)), (32, 48, 80, 32), 32

    def _prepared(self, pixels: Tensor) -> Tensor:
        return _levelled(_in_fours(pixels), 12, across=3)


class Verifier(nn.Module):
    """Tells what lies in the middle of an 80-pixel crop. It starts out knowing everyday things."""

    def __init__(self) -> None:
        super().__init__()
        self.backbone = mobilenet()
        self.verdict = nn.Sequential(nn.Dropout(0.2), nn.Linear(2 * WIDTH, len(verifier.CLASSES)))

    def forward(self, pixels: Tensor) -> Tensor:
        crop = 0.8 * _levelled(pixels, 16).clamp(-4, 4)
        features = self.backbone(functional.interpolate(crop, scale_factor=1.6, mode="bilinear"))
        middle, whole = features[:, :, 1:3, 1:3].mean((2, 3)), features.mean((2, 3))
        return self.verdict(torch.cat([middle, whole], 1))


class ShapeNet(_CropNet):
    """Tells the shape of the die in the middle of a 64-pixel crop, and where its numerals are.

    It gives the shapes' logits; the whole die's pose, as the reader does; three 32-pixel maps of
    logits (body, ink, the whole die); and the seven 16-cell planes that `detect.shapes` names.
    """

    def __init__(self) -> None:
        at16 = nn.Sequential(_conv(3, 32, 2), _conv(32, 48, 2), _conv(48, 48))
        super().__init__(at16, (48, 96, 128, 48))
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
