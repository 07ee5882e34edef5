"""The table: games, colours and a campaign together. The CLI and the page are faces on it."""

import os
from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from typing import Any

from dicelens.calibration.sets.model import DiceSet
from dicelens.campaign.changes import difference
from dicelens.campaign.entry import Entry
from dicelens.campaign.log import CampaignLog
from dicelens.names import find, unknown
from dicelens.rules.core.bindings import parse_bindings
from dicelens.rules.core.errors import RuleError
from dicelens.rules.core.game import Game, Situation
from dicelens.rules.core.state import State
from dicelens.rules.core.terms import split
from dicelens.rules.core.words import pick
from dicelens.rules.games.glasspunk.cast import SpellChance, spell_chances
from dicelens.rules.games.registry import EDITS, GAMES
from dicelens.table.answers import Answers
from dicelens.table.corrections import close_ups, corrections_of, forget, learn, lessons_of
from dicelens.table.forms import describe_forms
from dicelens.table.library.shelf import Shelf
from dicelens.table.matching import numbers
from dicelens.table.question import Question
from dicelens.table.setup import Setup, agree, in_own_words
from dicelens.table.turn import SeenBy, Turn, play
from dicelens.vision.types import Reading

_NO_ANSWERS = Answers()


class Table:
    """Plays rolls in one campaign (by default the current one): `prepare`, `play`, `commit`.

    `dice_set` gives the colours' names and their default bindings, and learns from corrections.
    `spellbooks` are files to read besides the user's own. With `open_paths`, an oracle's name may
    be a path. A table holds no open file, so threads may share it.
    """

    def __init__(
        self,
        campaign: str | None = None,
        *,
        dice_set: DiceSet | None = None,
        spellbooks: Sequence[str | os.PathLike[str]] = (),
        open_paths: bool = False,
    ) -> None:
        self.campaign = CampaignLog(campaign, before_undo=forget)
        self.dice_set = dice_set
        self._spellbooks = tuple(spellbooks)
        self._open_paths = open_paths

    def state(self) -> State:
        """The campaign's characters and trackers."""
        return self.campaign.state()

    def forms(self, actor: str | None = None) -> dict[str, list[dict[str, Any]]]:
        """A description of the terms of all `games` and `edits`, from which to build inputs."""
        return describe_forms(self.situation(actor))

    def game_meant_by(self, typed: str) -> tuple[str, dict[str, Any]]:
        """A game's key, and any terms that the word gives too, as a game file's name does."""
        if key := find(typed, GAMES):
            return key, {}
        at = self.situation(None)
        for key, game in GAMES.items():
            if terms := game.terms_meant_by(typed, at):
                return key, terms
        raise RuleError(unknown("game", typed, [*GAMES, *at.library.names("game")]))

    def first_terms(self, game: str) -> dict[str, Any]:
        """Terms with which a game can be played at once: the first spell, say."""
        (form,) = (form for form in self.forms()["games"] if form["name"] == game)
        required = (term for term in form["terms"] if term["preset"] and term["suggestions"])
        return {term["name"]: term["suggestions"][0] for term in required}

    def prepare(
        self,
        game: Game | str,
        terms: Mapping[str, object] | None = None,
        *,
        actor: str | None = None,
        bind: Iterable[str] | Mapping[str, str] = (),
        only: Iterable[str] = (),
        beside: Iterable[str] = (),
        replaces: int | None = None,
    ) -> Setup:
        """Agree a roll: a game that holds its terms, or a game's name and its `terms`.

        `bind` holds bindings for this roll, such as `"red=Ada"`. With `only`, just those colours
        or pools count. `beside` names other characters whose dice lie in the same throw. A roll
        that `replaces` an entry is made on the campaign as that entry found it.
        """
        if isinstance(game, str):
            game = GAMES[pick("game", game, GAMES)].from_json(terms or {})
        elif not isinstance(game, Game):
            raise no_game(game)
        elif terms:
            game = game.from_json({**game.to_json(), **terms})
        at = self.situation(actor, replaces)
        bound = bind.items() if isinstance(bind, Mapping) else parse_bindings(_several(bind))
        setup = agree(game, at, self.dice_set, bound)
        others = tuple(name for name in map(at.state.named, _several(beside)) if name != at.actor)
        known = (*setup.colours, *setup.bindings.pools.values(), *at.state.characters)
        wanted = tuple(pick("colour or pool", name, known) for name in split(_several(only)))
        if wanted and others:
            raise RuleError(
                "--only would give every player the same dice. Bind a colour to each instead."
            )
        return replace(setup, only=wanted, beside=others, replaces=replaces)

    def play(
        self,
        setup: Setup,
        reading: Reading | None = None,
        answers: Answers = _NO_ANSWERS,
        *,
        seen_by: SeenBy = "photo",
        digest: str | None = None,
    ) -> Turn:
        """What a reading and the player's answers come to. It stores nothing: call it at will.

        `digest` is a fingerprint of the photo; with it, scoring its dice again is a question.
        """
        # The choices wait, because a first scoring may have left too little Magic to pay for them.
        unchosen = play(setup, reading, replace(answers, choices=()))
        turn = replace(unchosen, answers=answers, seen_by=seen_by, digest=digest)
        if turn.outcome is not None and (repeat := self._repeat(turn)):
            return replace(turn, questions=(repeat,), outcome=None)
        if answers.choices:
            return replace(play(setup, reading, answers), seen_by=seen_by, digest=digest)
        return turn

    def commit(
        self, turn: Turn, *, picture: bytes | None = None, secret: bool = False, note: str = ""
    ) -> Entry:
        """Keep a settled roll and all that it changes. `picture` is a JPEG to keep with it."""
        if turn.outcome is None:
            raise RuleError(f"The roll is held by a question. {turn.questions[0].text}")
        if not turn.settled:
            keys = ", ".join(option.key for option in turn.outcome.options)
            raise RuleError(f"The roll waits on a choice. Choose from {keys}.")
        corrections = corrections_of(turn)
        lessons, corrected = lessons_of(corrections, self.dice_set), list(close_ups(corrections))

        def draft(state: State) -> Entry:
            fresh = self._replayed(turn, state)
            result = fresh.to_json()
            return Entry(
                "roll",
                result["headline"],
                fresh.changes,
                actor=fresh.setup.at.actor,
                game=fresh.setup.game.key,
                source=fresh.source,
                result=result,
                note=note.encode(errors="replace").decode(),
                secret=secret,
                digest=turn.digest,
                lessons=tuple(lessons),
            )

        entry = self.campaign.record(
            draft, picture, replacing=turn.setup.replaces, corrected=corrected
        )
        return replace(entry, lessons=learn(lessons))

    def edit(
        self,
        edit: str,
        terms: Mapping[str, object] | None = None,
        may_see: Callable[[Entry], bool] | None = None,
    ) -> Entry:
        """Change a sheet or tracker by hand. `forms` lists the edits and their terms.

        With `may_see`, the edit learns nothing of the dice of other rolls than those.
        """
        form = EDITS[pick("edit", edit, EDITS)].from_json(terms or {})
        at = self.situation(None)
        form = form.looked_up(at)
        form.apply(at.state)  # an edit that is refused must not create the campaign

        def draft(state: State) -> Entry:
            if may_see and state.last_surge:
                state = replace(state, last_surge=self.campaign.last_surge(may_see))
            changes = difference(state, form.apply(state))
            summary = form.news("; ".join(map(str, changes)), state)
            return Entry("edit", summary, changes, game=form.key)

        return self.campaign.record(draft)

    def undo(self, entry: int | None = None) -> Entry:
        """Reverse a roll or edit, by default the latest, and take back what it taught."""
        return self.campaign.undo(entry)

    def spells(
        self, terms: Mapping[str, object] | None = None, *, actor: str | None = None
    ) -> list[SpellChance]:
        """Which spells the scene allows, and the chance of each, under the terms of a cast."""
        return spell_chances(terms or {}, in_own_words(self.situation(actor), self.dice_set))

    def situation(self, actor: str | None, without: int | None = None) -> Situation:
        """The campaign as it stands and the books, for a roll by this character or by nobody."""
        state = self.campaign.state(without)
        return Situation(state, self._shelf(), None if actor is None else state.named(actor))

    def _shelf(self) -> Shelf:
        return Shelf(self._spellbooks, open_paths=self._open_paths)

    def _repeat(self, turn: Turn) -> Question | None:
        """Two players' rolls may share a photo, so long as they share no die."""
        for entry in self.campaign.scored_from(turn.digest) if turn.digest else ():
            shares_a_die = set(numbers(entry.dice)) & set(numbers(turn.dice))
            if shares_a_die and entry.id != turn.setup.replaces:
                was = "a secret roll" if entry.secret else entry.summary
                text = f"This photo was scored as entry {entry.id} ({was}). Score it again?"
                question = Question("repeat", text)
                return None if question.is_accepted(turn.answers) else question
        return None

    def _replayed(self, turn: Turn, state: State) -> Turn:
        """The turn on the latest state, which someone else may have changed since the throw."""
        fresh, cause = turn, ""
        if state != turn.setup.at.state:
            fresh = replace(turn, outcome=None)
            with suppress(RuleError):
                at = replace(turn.setup.at, state=state)
                if at.actor is None or at.actor in state.characters:
                    setup = replace(turn.setup, at=at, plan=turn.setup.game.plan(at))
                    again = play(setup, turn.reading, turn.answers)
                    fresh = replace(again, seen_by=turn.seen_by, digest=turn.digest)
        if not fresh.settled or _gist(fresh) != _gist(turn):
            cause = "The campaign changed meanwhile, and the roll no longer comes to the same."
        elif self._repeat(turn):
            cause = "The same photo was scored meanwhile."
        if cause:
            raise RuleError(f"{cause} Nothing was stored. Score it again.")
        return fresh


class BareTable(Table):
    """A table with no campaign: nobody's rolls, in no scene, with no log to read or write."""

    def __init__(
        self, dice_set: DiceSet | None, spellbooks: Sequence[str | os.PathLike[str]]
    ) -> None:
        self.dice_set, self._spellbooks, self._open_paths = dice_set, tuple(spellbooks), True

    def situation(self, actor: str | None, without: int | None = None) -> Situation:
        return Situation(State(), self._shelf())


def no_game(given: object) -> RuleError:
    """The error for something that Python was given in a game's place."""
    if isinstance(given, type) and issubclass(given, Game):
        name = given.__name__
        return RuleError(f"{name} is a kind of game. Give it with its terms: {name}(...)")
    return RuleError(f"{given!r:.60} is no game. Give one such as DoAnything(level=2).")


def _gist(turn: Turn) -> object:
    """What the player agreed to: the result, and each choice at its price."""
    outcome = turn.outcome
    return outcome and (outcome.name, [(choice.key, choice.cost) for choice in outcome.chosen])


def _several(items: Iterable[str]) -> list[str]:
    return [items] if isinstance(items, str) else list(items)
