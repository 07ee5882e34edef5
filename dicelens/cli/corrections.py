"""`dicelens corrections`: the dice that players corrected, as labelled photos."""

from pathlib import Path
from typing import Annotated

import typer

from dicelens.campaign.log import CampaignLog
from dicelens.cli.forms import CampaignOption
from dicelens.cli.output import JsonFlag, console, print_json, printable


def register(app: typer.Typer) -> None:
    """Add `corrections`."""
    app.command()(corrections)


def corrections(
    folder: Annotated[Path, typer.Argument(metavar="FOLDER", help="Where to write them.")],
    overwrite: Annotated[
        bool, typer.Option("--overwrite", help="Replace FOLDER's labels.json and its pictures.")
    ] = False,
    campaign: CampaignOption = None,
    as_json: JsonFlag = False,
) -> None:
    """Export a close-up of each die that was corrected in a roll, with labels to train on.

    Example: dicelens corrections my-dice
    """
    from dicelens.table.labelled_folder import export_corrected

    log = CampaignLog(campaign)
    count = export_corrected(log, folder, overwrite=overwrite)
    if as_json:
        print_json({"folder": str(folder), "dice": count})
    elif count:
        words = f"Wrote {count} corrected {'die' if count == 1 else 'dice'}, with labels, to"
        console().print(printable(f"{words} {folder}"), soft_wrap=True)
    else:
        console().print(printable(f"No roll that stands in {log.name} has a corrected die."))
