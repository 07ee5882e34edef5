"""Posting to a stand-in for Discord."""

import logging

import pytest

from dicelens.errors import DicelensError
from dicelens.web.discord import Post, Webhook, address
from tests.web.discord_stand_in import SECRET, discord
from tests.web.serving import PATIENCE_S, eventually, serving


@pytest.fixture(autouse=True)
def _no_proxy(monkeypatch):
    monkeypatch.setenv("no_proxy", "*")


def send(url, *posts, **options):
    problems = []
    webhook = Webhook(url, problems.append, retries_s=(0.01, 0.01), **options)
    for post in posts:
        webhook.post(post if isinstance(post, Post) else Post(post))
    webhook.close(PATIENCE_S)
    return problems


def test_each_roll_is_posted_with_its_picture_and_how_it_was_read(cli):
    with discord() as channel, serving(discord=channel.url) as table:
        table.act("set-up", game="dcc")
        table.act("use-sample", name="ability-check.jpg")
        table.answer("fix-die", number=1, value=6)
        table.act("type-dice", dice="1,2")
        table.act("edit", edit="add-character", terms={"name": "Ada"})
        assert cli("roll", "dcc", "--dice", "6,6", "--as", "Ada").status == 0
        eventually(lambda: len(channel.messages) == 5)
    seen, undone, corrected, typed, from_terminal = channel.messages
    assert channel.texts[0].startswith(
        "**Success with a complication: 8**\nDCC Ability Check · seen in a photo\nDice: white "
    )
    assert channel.texts[1] == "Taken back: ~~Success with a complication: 8~~"
    assert "corrected by hand" in channel.texts[2]
    assert "· typed\nDice: 1, 2\n" in channel.texts[3]
    assert "Ada · DCC" in from_terminal.payload["content"]
    assert seen.picture[:2] == corrected.picture[:2] == b"\xff\xd8"
    assert undone.picture is typed.picture is None
    assert all(message.query == {"wait": ["true"]} for message in channel.messages)


def test_an_undo_says_whose_roll_it_took_back():
    with discord() as channel, serving(discord=channel.url) as table:
        table.act("edit", edit="add-character", terms={"name": "Ada"})
        table.act("set-up", actor="Ada")
        table.act("undo", entry=table.roll("dcc", "3,4")["entry"])
        eventually(lambda: len(channel.messages) == 2)
    assert channel.texts[1] == "Taken back (Ada): ~~Success with a complication: 7~~"


def test_a_secret_roll_and_its_undoing_are_not_posted():
    with discord() as channel, serving(discord=channel.url) as table:
        referee = table.seated("referee")
        referee.act("set-secret", secret=True)
        referee.act("undo", entry=referee.roll("dcc", "6,6")["entry"])
        table.roll("dcc", "1,1")
        eventually(lambda: channel.messages)
    assert [text.splitlines()[0] for text in channel.texts] == ["**Failure: 2**"]


def test_names_and_notes_stay_text_and_ping_nobody():
    with discord() as channel, serving(discord=channel.url) as table:
        table.act("set-up", note="@everyone **look**\n# [here](http://x) <@1>")
        table.roll("dcc", "1,1")
        eventually(lambda: channel.messages)
    note = r"Note: \@everyone \*\*look\*\* \# \[here\](http\://x) \<\@1\>"
    assert note in channel.texts[0].splitlines()
    assert channel.messages[0].payload["allowed_mentions"] == {"parse": []}


def test_play_goes_on_while_discord_hangs():
    with discord() as channel, serving(discord=channel.url) as table:
        channel.awake.clear()
        assert [table.roll("dcc", f"1,{face}")["status"] for face in (1, 2, 3)] == ["kept"] * 3
        assert not channel.messages
        channel.awake.set()
        eventually(lambda: len(channel.messages) == 3)


def test_a_deleted_webhook_is_reported_and_left_alone_and_never_shown(caplog, capsys, home):
    caplog.set_level(logging.DEBUG)
    with discord() as channel, serving(discord=channel.url) as table:
        channel.script = [404]
        table.roll("dcc", "1,1")
        assert "posting has stopped" in eventually(lambda: table.view["discord"]["problem"])
        assert table.roll("dcc", "2,2")["status"] == "kept"
        shown = "".join(table.get(path).text for path in ("/page/table", "/openapi.json"))
    assert channel.statuses == [404]
    stored = b"".join(path.read_bytes() for path in home.rglob("*") if path.is_file())
    assert "httpcore" in caplog.text
    assert SECRET not in shown + caplog.text + "".join(capsys.readouterr()) + str(stored)


def test_the_stated_rate_is_kept_to():
    with discord(allowance=2) as channel:
        assert send(channel.url, *"abcde") == []
    assert (channel.texts, channel.statuses) == (list("abcde"), [200] * 5)


def test_a_429_is_waited_out_once_and_loses_nothing():
    with discord() as channel:
        channel.script = [429]
        pause, afterwards = send(channel.url, "a", "b", noticeable_s=0.1)
    assert (channel.texts, channel.statuses) == (["a", "b"], [429, 200, 200])
    assert ("asks for a pause" in pause, afterwards) == (True, "")


def test_a_forums_webhook_is_told_to_name_a_thread():
    with discord(forum=True) as channel:
        (problem,) = send(channel.url, "a", "b")
        assert send(f"{channel.url}?thread_id=7", "c") == []
    assert "thread_id" in problem
    assert (channel.texts, channel.statuses) == (["c"], [400, 200])


@pytest.mark.parametrize("start", ["discord.com/api", "ptb.discordapp.com/api/v6"])
def test_discord_is_asked_for_the_version_that_counts_waits_in_seconds(start):
    url = address(f"https://{start}/webhooks/1/{SECRET}?thread_id=7")  # nothing is sent
    assert url.raw_path.decode() == f"/api/v10/webhooks/1/{SECRET}?thread_id=7&wait=true"


@pytest.mark.parametrize(
    ("script", "arrived", "reported"),
    [([502], ["a", "b"], "Trying again"), ([500] * 3, ["b"], "not posted"), ([400], ["b"], "400")],
)
def test_a_failure_costs_one_roll_at_most(script, arrived, reported):
    with discord() as channel:
        channel.script = script
        *_, problem, afterwards = send(channel.url, "a", "b")
    assert channel.texts == arrived
    assert reported in problem
    assert afterwards == ""


def test_a_long_message_is_cut_and_a_large_picture_left_out():
    with discord(largest_file=10) as channel:
        posts = Post("🎲" * 1500), Post("a", bytes(11)), Post("b", bytes(10 * 2**20 + 1))
        assert send(f"{channel.url}?thread_id=7", *posts) == []
    assert channel.texts == ["🎲" * 999 + "…", "a", "b"]
    assert channel.statuses == [200, 413, 200, 200]
    assert channel.messages[0].query == {"thread_id": ["7"], "wait": ["true"]}


@pytest.mark.parametrize("url", [SECRET, f"ftp://127.0.0.1/webhooks/{SECRET}", f"http://[{SECRET}"])
def test_a_wrong_url_is_refused_without_being_repeated(url):
    with pytest.raises(DicelensError, match="not a Discord webhook") as refusal:
        Webhook(url)
    assert SECRET not in str(refusal.value)
