"""`dicelens serve`: the table page."""

import threading
import webbrowser
from typing import TYPE_CHECKING, Annotated

import typer

from dicelens.cli.books import SpellbookOption
from dicelens.cli.camera import TrayOption
from dicelens.cli.forms import CampaignOption
from dicelens.cli.live_panel import tell
from dicelens.cli.output import JsonFlag, console, print_json
from dicelens.cli.readings import SetOption

if TYPE_CHECKING:
    from dicelens.web.server import Server

_USUAL_PORT = 8666
_NO_CAMERA = "none"
_QR_MARGIN = 4


def register(app: typer.Typer) -> None:
    """Add `serve`."""
    app.command()(serve)


def serve(
    source: Annotated[
        str,
        typer.Option(
            "--source",
            metavar="SOURCE",
            help="A camera's number, a video file, a stream's URL, or 'none'.",
        ),
    ] = "0",
    port: Annotated[
        int, typer.Option(min=0, max=65535, metavar="N", help="The port; 0 takes any free one.")
    ] = _USUAL_PORT,
    lan: Annotated[
        bool, typer.Option("--lan", help="Let phones join by a QR code, and be the camera.")
    ] = False,
    no_browser: Annotated[bool, typer.Option("--no-browser", help="Open no browser.")] = False,
    set_name: SetOption = None,
    tray: TrayOption = None,
    campaign: CampaignOption = None,
    spellbook: SpellbookOption = None,
    discord: Annotated[
        str | None,
        typer.Option(
            metavar="URL",
            envvar="DICELENS_DISCORD_WEBHOOK",
            help="Post each roll to this Discord webhook.",
        ),
    ] = None,
    new_token: Annotated[
        bool, typer.Option("--new-token", help="Shut out all who scanned an earlier QR code.")
    ] = False,
    as_json: JsonFlag = False,
) -> None:
    """Play in a browser, with the camera, phones' photos or typed dice.

    It runs until Ctrl-C. A restart keeps each seat and its open roll.

    Example: dicelens serve --lan
    """
    from dicelens.web.server import Options, Server

    options = Options(
        port=port,
        source=None if source.strip().lower() == _NO_CAMERA else source,
        tray=tray,
        lan=lan,
        new_token=new_token,
        campaign=campaign,
        set_name=set_name,
        spellbooks=spellbook or (),
        discord=discord,
    )
    with Server(options, lambda problem: tell(problem, "yellow")) as server:
        if as_json:
            pages = {"url": server.url(), "overlay": server.url("/overlay")}
            print_json(pages | {"lan": server.lan_urls, "secure": server.secure_urls})
        else:
            _announce(server)
        if lan and not server.lan_urls:
            tell("This computer is on no network. Join the phones' Wi-Fi, and start again.")
        if not no_browser:
            # Some browsers return only when they are closed.
            threading.Thread(target=webbrowser.open, args=[server.url()], daemon=True).start()
        server.run()


def _announce(server: "Server") -> None:
    out = console()
    lines = [f"The table page: {server.url()}", f"OBS overlay:    {server.url('/overlay')}"]
    if server.lan_urls:
        first, *others = server.lan_urls
        out.print("Scan this with a phone on the same Wi-Fi:")
        for row in qr_rows(first, ascii_only=out.options.ascii_only):
            out.print(row, style="#000000 on #ffffff", soft_wrap=True)
        lines += [f"From a phone:   {first}", *(f"          or:   {url}" for url in others)]
        lines.append(f"As the camera:  {server.secure_urls[0]}")
    for line in lines:
        out.print(line, soft_wrap=True)
    out.print("Press Ctrl-C to stop.", style="dim")


def qr_rows(url: str, *, ascii_only: bool) -> list[str]:
    """A QR code as text, to be printed dark on light."""
    import segno

    rows = [list(row) for row in segno.make_qr(url).matrix_iter(border=_QR_MARGIN)]
    if ascii_only:
        return ["".join("##" if dark else "  " for dark in row) for row in rows]
    pairs = zip(rows[::2], [*rows[1::2], rows[0]], strict=False)
    return [
        "".join(" ▄▀█"[2 * above + below] for above, below in zip(*pair, strict=True))
        for pair in pairs
    ]
