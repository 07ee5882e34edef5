"""Odds, results and questions, shown to a person."""

from collections.abc import Iterable, Mapping, Sequence
from fractions import Fraction
from typing import TYPE_CHECKING

from dicelens.cli.output import console, printable
from dicelens.rules.core.odds import Odds, percent
from dicelens.rules.core.outcome import Choice
from dicelens.table.readable import to_type
from dicelens.table.setup import Setup
from dicelens.table.turn import Turn

if TYPE_CHECKING:
    from rich.console import RenderableType

_BAR_WIDTH = 24
_LONGEST_FRACTION = 24
_TONES = dict.fromkeys(("exact", "success", "full", "good", "critical", "cleared"), "green")
_TONES |= dict.fromkeys(("tiltable", "partial", "mixed", "cleared-at-a-cost"), "yellow")
_TONES |= dict.fromkeys(("out-of-reach", "failure", "bad", "worsened"), "red")


def text(words: str, style: str = "", indent: int = 0) -> "RenderableType":
    """Words that may be a user's own, shown as they are."""
    from rich.padding import Padding
    from rich.text import Text

    plain = Text(printable(words), style=style)
    return Padding(plain, (0, 0, 0, indent), expand=False) if indent else plain


def stack(parts: "Iterable[RenderableType]") -> "RenderableType":
    """One part below another."""
    from rich.console import Group

    return Group(*parts)


def columns(rows: Iterable[Sequence[str]], *styles: str, indent: int = 2) -> "RenderableType":
    """Rows of text in aligned columns, each column in its style."""
    from rich.padding import Padding
    from rich.table import Table

    grid = Table.grid(padding=(0, 2))
    for style in styles:
        grid.add_column(style=style, overflow="fold")
    for row in rows:
        grid.add_row(*map(text, row))
    return Padding(grid, (0, 0, 0, indent), expand=False)


def bar(share: Fraction, width: int = _BAR_WIDTH) -> str:
    """A bar as long as `share` of `width`. Anything above nothing shows."""
    block = "#" if console().options.ascii_only else "\N{FULL BLOCK}"
    return block * max(round(share * width), share > 0)


def percentage(chance: Fraction) -> str:
    """A chance to one place, which never rounds to a certainty that it is not."""
    figure = f"{percent(chance):.1f}"
    if figure in ("0.0", "100.0") and 0 < chance < 1:
        figure = "<0.1" if figure == "0.0" else ">99.9"
    return f"{figure}%".rjust(6)


def odds_view(odds: Odds) -> "RenderableType":
    """A bar for each outcome, and then for each other way to make the roll."""
    parts = [_chart(odds.chances)]
    if (success := odds.details.get("success")) is not None:
        parts.append(text(f"Within reach: {percentage(success).strip()} ({success}).", indent=2))
    if (mean := odds.details.get("mean")) is not None:
        parts.append(text(f"The average is {float(mean):.2f}.", indent=2))
    for title, chances in odds.further.items():
        parts += [text(f"{title}:"), _chart(chances)]
    if odds.compare:
        parts += [text("The chance of success each way:"), _chart(odds.compare)]
    return stack(parts)


def setup_view(setup: Setup, *, for_camera: bool = False) -> "RenderableType":
    """Which dice to pick up, why, and the odds."""
    odds = setup.odds
    who = f"{setup.at.actor}: " if setup.at.actor else ""
    steps = [text(step, indent=2) for step in setup.plan.steps]
    pick_up = f"{setup.plan.pick_up} {to_type(setup) * for_camera}".strip()
    return stack([text(who + pick_up, "bold"), *steps, *([odds_view(odds)] if odds else [])])


def turn_view(turn: Turn, steps_shown: int = 0, *, numbered: bool = False) -> "RenderableType":
    """A roll's questions, or else its result, its working and the options that it leaves."""
    who = f"{turn.setup.at.actor}: " if turn.setup.at.actor else ""
    if (outcome := turn.outcome) is None:
        return stack(text(who + question.text, "yellow") for question in turn.questions)
    parts = [text(who + outcome.headline, f"bold {_TONES.get(outcome.name, '')}")]
    parts += [text(step, indent=2) for step in outcome.steps[steps_shown:]]
    if outcome.options:
        parts += [text("Options:"), _options(outcome.options, numbered)]
    return stack(parts)


def _chart(chances: Mapping[str, Fraction]) -> "RenderableType":
    rows = (
        (label, percentage(chance), f"{bar(chance):{_BAR_WIDTH}}", _fraction(chance))
        for label, chance in chances.items()
    )
    return columns(rows, "", "bold", "cyan", "dim")


def _fraction(chance: Fraction) -> str:
    exact = str(chance)
    return exact if len(exact) <= _LONGEST_FRACTION else "(the fraction is in --json)"


def _options(options: Sequence[Choice], numbered: bool) -> "RenderableType":
    keys = [str(n) for n in range(1, len(options) + 1)] if numbered else [o.key for o in options]
    return columns(zip(keys, (option.label for option in options), strict=True), "cyan", "")
