"""Commands made from forms, so that a game's or an edit's options are written down only once."""

import inspect
from collections.abc import Callable, Collection
from types import GenericAlias
from typing import Annotated, Any

import typer

from dicelens.campaign.catalogue import campaign_names
from dicelens.cli.live_panel import tell
from dicelens.names import find, near_miss
from dicelens.rules.core.terms import Form, Term, terms_of


def _warn_of_near_miss(typed: str | None) -> str | None:
    """Any name starts a campaign, so a slip of the finger would play with no scene or sheets."""
    known = [] if typed is None else campaign_names()
    if typed and not find(typed, known) and (guess := near_miss(typed, known)):
        tell(f'"{typed}" is a new, empty campaign. Did you mean "{guess}"?', "yellow")
    return typed


CampaignOption = Annotated[
    str | None,
    typer.Option(
        "--campaign",
        metavar="NAME",
        help="Use this campaign, not the current one.",
        callback=_warn_of_near_miss,
    ),
]

_TYPES: dict[str, Any] = {"whole": int, "number": float, "flag": bool, "list": list[str]}
_METAVARS = {"whole": "N", "number": "MULTIPLE", "flag": None}


def add_command(
    app: typer.Typer,
    name: str,
    form: type[Form],
    run: Callable[..., None],
    help_text: str,
    *,
    optional: Collection[str] = (),
    without: Collection[str] = (),
) -> None:
    """Add a command with the form's terms and `run`'s own parameters, less those in `without`.

    `run` is called with the form's class, the terms given, and then its own parameters.
    """
    terms = [term for term in terms_of(form) if term.name not in without]
    own = list(inspect.signature(run).parameters.values())[2:]

    def command(**given: Any) -> None:
        run(form, {term.name: given.pop(term.name) for term in terms}, **given)

    made = [_parameter(term, term.required and term.name not in optional) for term in terms]
    parameters = made + [each for each in own if each.name not in without]
    signature = inspect.Signature([each.replace(kind=each.KEYWORD_ONLY) for each in parameters])
    command.__signature__ = signature  # type: ignore[attr-defined]
    command.__annotations__ = {each.name: each.annotation for each in parameters}
    app.command(name, help=help_text)(command)


def _parameter(term: Term, required: bool) -> inspect.Parameter:
    """Typer checks only the type: the form checks the rest, the same for every face."""
    help_text, flag = term.about.help, f"--{term.name.replace('_', '-')}"
    if term.options:
        help_text += f" One of: {', '.join(term.options).lower()}."
    if term.positional:
        declared = typer.Argument(metavar=term.name.upper(), help=help_text, show_default=False)
    else:
        if term.kind == "flag" and term.default is None:
            flag += f"/--no-{flag[2:]}"
        declared = typer.Option(
            flag,
            metavar=_METAVARS.get(term.kind, "NAME" if term.about.suggest else "TEXT"),
            help=help_text + f" Default: {term.default}." * bool(term.default),
            show_default=False,
            rich_help_panel="Terms",
        )
    kind = _TYPES.get(term.kind, str)
    kind = GenericAlias(list, kind) if term.about.several else kind
    return inspect.Parameter(
        term.name,
        inspect.Parameter.KEYWORD_ONLY,
        default=inspect.Parameter.empty if required else None,
        annotation=Annotated[kind if required else kind | None, declared],
    )
