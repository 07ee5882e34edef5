"""What every action of a page has in common."""

from abc import abstractmethod
from typing import Annotated

from pydantic import BaseModel, ConfigDict, Field, StringConstraints

from dicelens.web.room import Room

Text = Annotated[str, StringConstraints(max_length=1000)]
Texts = Annotated[list[Text], Field(max_length=100)]
_Several = Annotated[list[int | Text], Field(max_length=100)]
Terms = Annotated[dict[Text, bool | int | float | Text | _Several | None], Field(max_length=50)]


class BaseAction(BaseModel):
    """An action that is done wholly under the room's lock."""

    model_config = ConfigDict(extra="forbid", allow_inf_nan=False)

    def perform(self, room: Room, page: str) -> None:
        with room.changing(page):
            self._change(room, page)

    @abstractmethod
    def _change(self, room: Room, page: str) -> None: ...
