"""Groups of commands that edit a campaign by hand, and show their part of it when run bare."""

from collections.abc import Callable, Mapping

import typer

from dicelens.cli.forms import CampaignOption, add_command
from dicelens.cli.output import JsonFlag, console, print_json
from dicelens.cli.results import text
from dicelens.rules.core.edits import Edit
from dicelens.rules.games.registry import EDITS
from dicelens.table.table import Table


def add_group(
    app: typer.Typer, name: str, help_text: str, show: Callable[..., None]
) -> typer.Typer:
    """Add a group with each edit whose command begins with `name`, and return it.

    With no command after it, it calls `show(campaign=..., as_json=...)`.
    """
    group = typer.Typer()

    @group.callback(invoke_without_command=True, help=help_text)
    def bare(
        context: typer.Context, campaign: CampaignOption = None, as_json: JsonFlag = False
    ) -> None:
        if context.invoked_subcommand is None:
            show(campaign=campaign, as_json=as_json)
        elif campaign is not None or as_json:
            raise typer.BadParameter(f"Put the options after {context.invoked_subcommand}.")

    for edit in EDITS.values():
        first, verb = edit.command.split()
        if first == name:
            about = f"{edit.summary()}\n\nExample: dicelens {edit.command} {edit.example}"
            add_command(group, verb, edit, _edit, about)
    app.add_typer(group, name=name)
    return group


def _edit(
    edit: type[Edit],
    terms: Mapping[str, object],
    campaign: CampaignOption = None,
    as_json: JsonFlag = False,
) -> None:
    entry = Table(campaign).edit(edit.key, terms)
    if as_json:
        print_json(entry.to_json())
    else:
        console().print(text(f"{entry.summary}."))
