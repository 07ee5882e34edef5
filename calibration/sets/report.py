"""What a taught set holds, and how well its colours are told apart."""

from dataclasses import asdict, dataclass, field
from itertools import combinations
from typing import Any

import numpy as np

from dicelens.calibration.colour.features import features_of
from dicelens.calibration.colour.space import to_hex
from dicelens.calibration.colour.spreads import shipped_spreads
from dicelens.calibration.colour.taught_chances import classifier_for, fit
from dicelens.calibration.sets.model import DiceSet

# Two pictures of one and the same die nearly always fall below this.
_CLOSE_BELOW = 0.999


@dataclass(frozen=True, slots=True)
class Swatch:
    """One of a set's colours as it would look under a white light, in `#rrggbb`."""

    name: str
    examples: int
    body: str
    pips: str
    bound_to: str | None


@dataclass(frozen=True, slots=True)
class FaceCount:
    """How many examples a set has of the face that shows one value, and the latest one's crop."""

    sides: int
    value: int
    examples: int
    crop: bytes = field(repr=False)

    def __str__(self) -> str:
        return f"the {self.value} of a d{self.sides}"


@dataclass(frozen=True, slots=True)
class ExampleNote:
    """One example, with its `body` colour. `more_like` names another colour that it fits better."""

    id: str
    name: str
    body: str
    more_like: str | None


@dataclass(frozen=True, slots=True)
class Pair:
    """`apart` is the confidence to expect in choosing between two colours: 0.5 is a coin toss."""

    names: tuple[str, str]
    apart: float

    @property
    def too_close(self) -> bool:
        """Whether throws of these two will often be asked about."""
        return self.apart < _CLOSE_BELOW

    @property
    def percent(self) -> str:
        """`apart` for people, never rounded up to a certainty."""
        return f"{min(int(self.apart * 1000), 999) / 10:.1f}%"


@dataclass(frozen=True, slots=True)
class Report:
    """A set's swatches, every pair of them with the closest first, and its faces."""

    set_name: str
    colours: tuple[Swatch, ...]
    pairs: tuple[Pair, ...]
    faces: tuple[FaceCount, ...] = ()

    @property
    def warnings(self) -> list[str]:
        """One sentence of cause and one of remedy for each pair that is too close."""
        return [
            f'"{pair.names[0]}" and "{pair.names[1]}" are too close to tell apart every time.'
            " Check each die's name, teach more examples, or leave one of the two out of play."
            for pair in self.pairs
            if pair.too_close
        ]

    def most_like(self, name: str) -> tuple[str, Pair] | None:
        """The colour that is closest to this one, and their pair; None in a set of one colour."""
        pair = next((pair for pair in self.pairs if name in pair.names), None)
        return None if pair is None else (pair.names[pair.names[0] == name], pair)

    def to_json(self) -> dict[str, Any]:
        """The report as `dicelens sets show --json` prints it."""
        return {
            "set": self.set_name,
            "colours": [asdict(swatch) for swatch in self.colours],
            "pairs": [
                {
                    "names": list(pair.names),
                    "apart": round(pair.apart, 4),
                    "too_close": pair.too_close,
                }
                for pair in self.pairs
            ],
            "warnings": self.warnings,
            "faces": [
                {"sides": face.sides, "value": face.value, "examples": face.examples}
                for face in self.faces
            ],
        }


def report(dice_set: DiceSet) -> Report:
    """Describe a set."""
    names, bindings = dice_set.taught_colours, dice_set.bindings
    spreads = shipped_spreads()
    swatches, confidences = [], []
    for name in names:
        dice = features_of([each.appearance for each in dice_set.examples if each.name == name])
        body, pips = map(to_hex, dice.body_and_pips())
        swatches.append(Swatch(name, len(dice.colours), body, pips, bindings.get(name)))
        # A new throw strays by the usual distance from its own example, and from all others.
        own = spreads.likelihood(np.array(spreads.usual))
        others = spreads.likelihood(spreads.usual + classifier_for(dice_set).nearest(dice))
        confidences.append((own / (own + others)).mean(axis=0))
    pairs = [
        Pair((names[a], names[b]), float(min(confidences[a][b], confidences[b][a])))
        for a, b in combinations(range(len(names)), 2)
    ]
    closest_first = tuple(sorted(pairs, key=lambda pair: pair.apart))
    return Report(dice_set.name, tuple(swatches), closest_first, _face_counts(dice_set))


def example_notes(dice_set: DiceSet) -> list[ExampleNote]:
    """Every example, oldest first, so that one which was given the wrong name can be found."""
    examples = dice_set.examples_by_id
    if not examples:
        return []
    names = [example.name for example in examples.values()]
    appearances = [example.appearance for example in examples.values()]
    each_its_own, notes = fit([[appearance] for appearance in appearances]), []
    for place, (example_id, example) in enumerate(examples.items()):
        die = features_of([example.appearance])
        (distances,) = each_its_own.distances(die)
        distances[place] = np.inf
        nearest = names[distances.argmin()]
        strayed = nearest != example.name and distances.min() < shipped_spreads().stranger
        body = to_hex(die.body_and_pips()[0])
        notes.append(ExampleNote(example_id, example.name, body, nearest if strayed else None))
    return notes


def _face_counts(dice_set: DiceSet) -> tuple[FaceCount, ...]:
    crops: dict[tuple[int, int], list[bytes]] = {}
    for face in dice_set.faces:
        crops.setdefault((face.sides, face.value), []).append(face.crop)
    return tuple(FaceCount(*shown, len(some), some[-1]) for shown, some in sorted(crops.items()))
