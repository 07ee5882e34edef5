"""What those who follow a table hear."""

from tests.table.throws import throw


def follow(page):
    heard = []
    return heard, page.room.subscribe(heard.append)


def test_each_step_of_a_roll_is_heard_once_and_in_order(page, cli):
    heard, leave = follow(page)
    page.act("set-up", game="dcc")
    page.throw(throw(1, "a red 4"))
    page.roll("glasspunk", "6")
    page.answer("fix-die", number=1, value=5)
    page.act("edit", edit="rest")
    cli("undo")
    cli("roll", "dcc", "--dice", "1,2", "--as", "Bo")
    page.room.notice_other_writers()
    leave()
    page.roll("dcc", "1,1")
    kinds = ["thrown", "asked", "offered", "logged", "undone", "logged", "logged"]
    assert [event.kind for event in heard] == kinds
    assert [event.entry.id for event in heard if event.entry] == [4, 5, 6, 9]


def test_a_secret_is_for_its_own_seat_alone(page, cli):
    heard, _ = follow(page)
    referee = page.seated("referee")
    referee.act("set-secret", secret=True)
    referee.act("set-up", game="dcc")
    page.room.take_throw(throw(1, "a red 4"))
    page.room.take_throw(throw(5, "a red 4 stayed", "b red 4"))
    cli("roll", "dcc", "--dice", "1,2", "--as", "Bo", "--secret")
    page.room.notice_other_writers()
    assert [event.is_for("referee") for event in heard] == [True] * 4 + [False]
    assert not any(event.is_for(other) for event in heard for other in (None, "", "player"))
