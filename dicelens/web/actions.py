"""Everything that a page can ask of the table, as the bodies of `POST /page/actions`."""

from typing import Annotated

from pydantic import Field

from dicelens.web.roll_actions import RollAction
from dicelens.web.seat_actions import SeatAction
from dicelens.web.set_actions import SetAction

Action = Annotated[RollAction | SeatAction | SetAction, Field(discriminator="action")]
