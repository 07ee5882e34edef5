"""`dicelens cameras`: what there is to watch."""

import typer

from dicelens.cli.live_panel import tell
from dicelens.cli.output import JsonFlag, console, print_json, printable


def register(app: typer.Typer) -> None:
    app.command()(cameras)


def cameras(as_json: JsonFlag = False) -> None:
    """List the cameras by name, each with the number that `watch` and `--camera` take.

    Each is switched on for one picture.

    Example: dicelens cameras
    """
    from dicelens.vision.sources.cameras import Machine

    machine = Machine()
    found = list(machine.survey())
    if not found:
        tell(f"No camera was found. {machine.no_camera_remedy()}")
    for camera in found:
        if as_json:
            print_json(camera.to_json())
        else:
            state = camera.problem or "{width}x{height}".format(**camera.to_json())
            line = f"{camera.number}  {camera.name or 'Camera'}: {state}"
            console().print(printable(line), style="yellow" if camera.problem else None)
