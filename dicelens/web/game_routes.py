"""The routes of the page's game editor."""

from typing import Annotated, Any

from fastapi import APIRouter, Query, Request
from pydantic import BaseModel, Field, StringConstraints

from dicelens.rules.core.dice import MOST_DICE
from dicelens.table.drafts import open_draft, save_draft, try_draft
from dicelens.table.library.errors import LARGEST_MB
from dicelens.table.library.toml_file import decode
from dicelens.web.room import Room

# JSON's escapes make a text longer, and one just over the limit should be told so in words.
_LARGEST_BODY = 2 * LARGEST_MB * 2**20
_Name = Annotated[str, StringConstraints(strip_whitespace=True, max_length=1000)]


class _Draft(BaseModel):
    name: _Name
    text: str


class _Trial(_Draft):
    terms: dict[str, int | str] = {}
    dice: dict[str, Annotated[list[int], Field(max_length=MOST_DICE)]] = {}
    pushed: Annotated[int, Field(ge=0)] = 0


class _Saving(_Draft):
    stamp: str | None = None
    insist: bool = False


def game_routes(room: Room) -> APIRouter:
    """A draft is the page's alone until it is saved, so trying it holds nobody up."""
    router = APIRouter(prefix="/page/games")

    @router.get("/text")
    def text(name: Annotated[str | None, Query(max_length=1000)] = None) -> dict[str, Any]:
        """A game's text, or with no name one to start from."""
        return open_draft(name)

    @router.post("/import", max_body_size=_LARGEST_BODY)
    async def import_file(request: Request) -> dict[str, str]:
        """The text of a file's bytes, read as the command line would read them."""
        return {"text": decode(await request.body(), "That file")}

    @router.post("/trial", max_body_size=_LARGEST_BODY)
    def trial(draft: _Trial) -> dict[str, Any]:
        """A draft's first mistake, its odds, and what some dice come to."""
        name = draft.name or "This game"
        return try_draft(name, draft.text, draft.terms, draft.dice, draft.pushed)

    @router.post("/save", max_body_size=_LARGEST_BODY)
    def save(draft: _Saving) -> dict[str, str]:
        """Store a draft, for every seat to play."""
        with room.changing():
            return {"name": save_draft(draft.name, draft.text, draft.stamp, insist=draft.insist)}

    return router
