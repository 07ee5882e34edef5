"""What is set up for a seat's next roll, and how rolls and undos change that."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Any

from dicelens.names import find
from dicelens.rules.core.outcome import Outcome
from dicelens.table.request import Request

Terms = Mapping[str, Any]


@dataclass(frozen=True, slots=True)
class Effect:
    """What a finished roll did to the set-up, so that undoing its `entry` can put that back.

    If it `led_on` to another roll, that is `follow_up`; files of earlier versions do not say which.
    """

    entry: int | None
    request: Request
    carried: Terms = field(default_factory=dict)
    led_on: bool = False
    follow_up: Request | None = None

    @property
    def spent(self) -> Terms:
        """The terms that the roll used up, or gave new values. A `carried` None just lapses."""
        terms, lasting = self.request.terms, self.request.lasting().terms
        return {n: terms[n] for n in terms if n not in lasting or find(n, self.carried)}

    @property
    def is_nothing(self) -> bool:
        """Whether the roll left the set-up as it was."""
        request = self.request
        return not (self.carried or self.led_on or request.due or request.note or self.spent)


@dataclass(slots=True)
class NextRoll:
    """`agreed` is the player's own set-up. A `follow_up`, which a roll called for, comes first.

    `other_terms` are those last used in the other games, and `effects` those of the rolls that
    stand. `undone` are those of the rolls taken back since the last was made.
    """

    agreed: Request
    follow_up: Request | None = None
    other_terms: dict[str, Terms] = field(default_factory=dict)
    effects: list[Effect] = field(default_factory=list)
    undone: list[Effect] = field(default_factory=list)

    @property
    def request(self) -> Request:
        """What the next dice are for."""
        return self.follow_up or self.agreed

    def change(self, **changes: Any) -> None:
        """Replace some of the request's fields, other than its game and its roller."""
        if self.follow_up:
            self.follow_up = replace(self.follow_up, **changes)
        else:
            self.agreed = replace(self.agreed, **changes)

    def turn_to(self, game: str, first_terms: Terms) -> None:
        """Choose a game, under the terms that it was last played with."""
        if game != self.request.game:
            self.other_terms[self.agreed.rules.key] = self.agreed.terms
            terms = self.other_terms.pop(game, None) or first_terms
            self.agreed, self.follow_up = replace(self.agreed, game=game, terms=terms), None

    def pass_to(self, actor: str | None) -> None:
        """Give the dice to another character. What described the last one lapses, in every game."""
        if actor == self.request.actor:
            return
        self.follow_up = None
        if actor != self.agreed.actor:
            terms = self.agreed.rules.terms_for_next_roller(self.agreed.terms)
            self.agreed = replace(self.agreed, actor=actor, terms=terms)
            self.other_terms = {
                game: Request(game).rules.terms_for_next_roller(terms)
                for game, terms in self.other_terms.items()
            }

    def rename(self, old: str, new: str) -> None:
        """A character has a new name, and keeps all that was set up for them."""
        self.agreed = self.agreed.renamed(old, new)
        self.follow_up = self.follow_up and self.follow_up.renamed(old, new)
        self.effects = [replace(e, request=e.request.renamed(old, new)) for e in self.effects]

    def return_to(self, request: Request) -> None:
        """Set up an earlier request again, as it was."""
        if request.due:
            self.follow_up = request
        else:
            self.pass_to(request.actor)
            self.turn_to(request.rules.key, {})
            self.agreed = request

    def move_on(self, request: Request, outcome: Outcome, entry: int | None) -> None:
        """A roll is finished: what it used up lapses, and any roll that it calls for is due."""
        follow_up = None
        if due := outcome.leads_to:
            follow_up = replace(request, game=due.game, terms={}, note="", due=due.prompt)
        self.undone = []
        # Once the campaign holds a term's new number, one that the player set must give way to it.
        overtaken = {name: None for name in request.terms if find(name, outcome.advances)}
        carried = {**outcome.carries, **(outcome.advances if entry is None else overtaken)}
        self._apply(Effect(entry, request, carried, due is not None, follow_up))

    def is_as_left_by(self, request: Request) -> bool:
        """Whether the set-up differs from the latest roll's only by what that roll did to it."""
        carried = self.effects[-1].carried if self.effects else {}

        def untouched(each: Request) -> Request:
            terms = each.lasting().terms
            return replace(
                each, terms={n: terms[n] for n in terms if not find(n, carried)}, note=""
            )

        return bool(self.request.due) or untouched(self.request) == untouched(request)

    def redo(self, entry: int, copy: int) -> None:
        """A roll that was taken back stands again as the entry `copy`."""
        if effect := next((each for each in self.undone if each.entry == entry), None):
            self.undone.remove(effect)
            self._apply(replace(effect, entry=copy))

    def go_back(self, entry: int | None) -> None:
        """The latest roll with this entry is taken back, and so is what it did to the set-up."""
        effect = next((each for each in reversed(self.effects) if each.entry == entry), None)
        if effect is None:
            return
        self.effects = [each for each in self.effects if each is not effect]
        self.undone.append(effect)
        request = effect.request
        self._exchange(request, effect.carried, effect.spent)
        if request.due:
            self.follow_up = request
        elif effect.led_on:
            self.follow_up = None
        if self.agreed.actor == request.actor:
            self.agreed = replace(self.agreed, note=self.agreed.note or request.note)

    def _apply(self, effect: Effect) -> None:
        request = effect.request
        self.effects = [*(each for each in self.effects if not each.is_nothing), effect]
        self._exchange(request, effect.spent, effect.carried)
        if self.agreed.note == request.note:
            self.agreed = replace(self.agreed, note="")
        if effect.follow_up or request.due:
            self.follow_up = effect.follow_up

    def _exchange(self, request: Request, out: Terms, into: Terms) -> None:
        """Among the terms of that roll's game. Those set since the roll are left as they are."""

        def exchanged(terms: Terms) -> Terms:
            given = {name: value for name, value in into.items() if value is not None}
            return given | {name: v for name, v in terms.items() if out.get(name) != v}

        if self.agreed.actor != request.actor or request.due:
            return
        if self.agreed.game == request.game:
            self.agreed = replace(self.agreed, terms=exchanged(self.agreed.terms))
        elif (game := request.rules.key) in self.other_terms:
            self.other_terms[game] = exchanged(self.other_terms[game])
