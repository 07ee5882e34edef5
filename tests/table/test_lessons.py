"""A dice set learns only from a roll that the log has, so that undo can always take it back."""

import pytest

import dicelens
from dicelens.calibration.sets import lessons, store
from dicelens.campaign.log import CampaignLog
from tests.table.faces import Play, standing


class Killed(BaseException):
    """Nothing catches it, so nothing tidies up after it."""


def kill(*_, **__):
    raise Killed


@pytest.fixture
def photo(samples, campaign):
    photo = samples / "tilted-spell.jpg"
    dicelens.teach("gems", photo, ["white", "red"])
    store.make_default("gems")
    return photo


def examples():
    return len(dicelens.load_set("gems").examples)


def test_a_roll_that_is_not_stored_teaches_nothing(photo, cli):
    assert cli("roll", "glasspunk", photo, "--fix", "1=blue").status == 0
    fix = dicelens.Answers().fix(1, "blue")
    dicelens.Campaign().resolve(dicelens.ActionRoll(), photo, actor="Ada", answers=fix)
    assert examples() == 2


@pytest.mark.parametrize("face", ["cli", "page", "python"])
def test_a_stored_roll_teaches_until_it_is_undone(photo, sit_at, face, campaign):
    sit_at(face).play(Play("glasspunk", photo, fix=((1, "blue"),)))
    assert examples() == 3
    campaign.undo()
    assert examples() == 2


@pytest.mark.parametrize(("at", "rolls"), [((CampaignLog, "record"), 0), ((lessons, "correct"), 1)])
def test_a_kill_leaves_no_lesson_without_its_roll(photo, sit_at, monkeypatch, campaign, at, rolls):
    monkeypatch.setattr(*at, kill)
    with pytest.raises(Killed):
        sit_at("python").play(Play("glasspunk", photo, fix=((1, "blue"),)))
    assert (examples(), len(standing())) == (2, rolls)
    assert campaign.undo()["kind"] == "undo"


def test_a_kill_during_undo_leaves_the_roll_with_its_lesson(photo, sit_at, monkeypatch, campaign):
    sit_at("python").play(Play("glasspunk", photo, fix=((1, "blue"),)))
    monkeypatch.setattr(lessons, "take_back", kill)
    with pytest.raises(Killed):
        campaign.undo()
    assert (examples(), len(standing())) == (3, 1)
