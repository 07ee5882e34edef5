"""Teaching a dice set from the page."""

from collections.abc import Mapping
from dataclasses import asdict
from typing import Any

from dicelens.calibration.faces.learning import Claim, ContradictionError
from dicelens.calibration.teaching import Teaching
from dicelens.table.shot import Shot


class Calibration:
    """A `Teaching`, and the picture of the throw that it has not yet accepted.

    `objection` is a face that looked like a slip: its `number`, `value` and `sides`, and `why`.
    """

    def __init__(self, set_name: str) -> None:
        self.teaching = Teaching(set_name)
        self.shot: Shot | None = None
        self.objection: dict[str, Any] | None = None

    @classmethod
    def resume(cls, progress: Mapping[str, Any], shot: Shot | None) -> "Calibration":
        """As it stood when its teaching's `to_json` gave `progress`."""
        calibration = cls(progress["set"])
        if shot is not None:
            calibration.show(shot)
            teaching = calibration.teaching
            for number in range(1, len(shot.reading.all_dice) + 1):
                teaching.skip(number)
            for group in progress["groups"]:
                for number in group["numbers"]:
                    teaching.rename_die(number, group["name"])
                teaching.bind(group["name"], group["bound_to"])
            for face in progress.get("faces", ()):
                claim = Claim(face["value"], face["sides"])
                teaching.teach_face(face["number"], claim, insist=face["confirmed"])
        return calibration

    def show(self, shot: Shot) -> None:
        """Take a throw in the place of any that was not accepted."""
        self.teaching.show(shot.reading)
        self.shot, self.objection = shot, None

    def teach_face(self, number: int, claim: Claim | None, *, insist: bool) -> None:
        """As `Teaching.teach_face`, but a contradiction becomes the `objection`."""
        self.objection = None
        try:
            self.teaching.teach_face(number, claim, insist=insist)
        except ContradictionError as why:
            assert claim is not None
            self.objection = {"number": number, "why": str(why), **asdict(claim)}

    def accept(self) -> str:
        """Store the throw as a lesson, and return the set's name."""
        name = self.teaching.accept().name
        self.shot = self.objection = None
        return name
