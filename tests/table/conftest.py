"""A campaign with two characters, and each face on it."""

import pytest

import dicelens
from tests.games.playing import APPROACHES
from tests.table.faces import CommandLine, Page, Python


@pytest.fixture
def campaign():
    campaign = dicelens.Campaign()
    for name in ("Ada", "Bo"):
        campaign.edit("character add", name=name, **APPROACHES)
    campaign.edit("inventory add", character="Ada", item="torch", element="red")
    return campaign


@pytest.fixture
def sit_at(cli, monkeypatch):
    """`sit_at("page")` gives that face."""
    faces = {"cli": lambda: CommandLine(cli, monkeypatch), "page": Page, "python": Python}
    return lambda name: faces[name]()


@pytest.fixture
def page(campaign):
    page = Page()
    page.act("set-up", actor="Ada")
    return page


@pytest.fixture
def command_line(campaign, sit_at):
    return sit_at("cli")
