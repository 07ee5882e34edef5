"""`dicelens calibrate`: teach a dice set from photos or from throws under the camera."""

import csv
import io
import shlex
from collections.abc import Generator, Iterator, Mapping
from contextlib import closing
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from dicelens.calibration.sets import lessons, store
from dicelens.calibration.sets.model import DiceSet, DiceSetError, TaughtFace
from dicelens.cli import set_views
from dicelens.cli.camera import TrayOption, throws
from dicelens.cli.output import JsonFlag, Status, can_ask, console, print_error, print_json
from dicelens.cli.set_views import DrawOption, SetArgument
from dicelens.errors import DicelensError
from dicelens.vision.types import Reading

if TYPE_CHECKING:
    from dicelens.calibration.teaching import Teaching
    from dicelens.vision.pixels import Pixels

Seen = tuple[Reading, "Pixels"]


def register(app: typer.Typer) -> None:
    """Add `calibrate`."""
    app.command()(calibrate)


def calibrate(
    set_name: SetArgument,
    photo: Annotated[
        str | None, typer.Argument(metavar="[PHOTO]", help="A photo of the set's dice.")
    ] = None,
    names: Annotated[
        str | None,
        typer.Option(
            "--names",
            metavar="NAME,...",
            help="Each die's name, in the order that `read` numbers them."
            " A - skips a die, and a single name covers them all.",
        ),
    ] = None,
    values: Annotated[
        str | None,
        typer.Option(
            "--values",
            metavar="VALUE,...",
            help="Each die's true value, listed as --names is, to teach the faces that bear a"
            " logo. A shape may go with it: d20=20.",
        ),
    ] = None,
    yes: Annotated[
        bool, typer.Option("--yes", help="Teach --values even against a sure reading.")
    ] = False,
    camera: Annotated[
        str | None,
        typer.Option("--camera", metavar="[SOURCE]", help="Throw the dice under a camera."),
    ] = None,
    tray: TrayOption = None,
    bind: Annotated[
        list[str] | None,
        typer.Option(metavar="COLOUR=TARGET", help="Bind a name to an element or a pool."),
    ] = None,
    default: Annotated[
        bool, typer.Option("--default", help="Use this set whenever --set is not given.")
    ] = False,
    draw: DrawOption = None,
    as_json: JsonFlag = False,
) -> None:
    """Teach a dice set your own dice: their names, and their logos. Teaching again adds examples.

    Without --names or --values it groups the dice and proposes names, for you to mend and accept.

    Examples:
    dicelens calibrate mine dice.jpg
    dicelens calibrate mine --camera
    dicelens calibrate mine dice.jpg --names=ruby,-,sea --bind ruby=fiery
    dicelens calibrate mine dice.jpg --values=-,6,-
    """
    if (photo is None) == (camera is None):
        raise typer.BadParameter("Give either a PHOTO or --camera.")
    bindings = set_views.parse_bindings(bind or [])
    before = store.load_or_start(set_name)  # a damaged set or a bad name is refused before a throw

    seen = _photos(photo, tray) if photo is not None else _throws(str(camera), tray)
    unasked = False
    with closing(seen):
        if values is None and (names is None or (camera is not None and can_ask())):
            taught = _guided(set_name, seen, names, bindings, draw, as_json)
        else:
            from dicelens.table.sets import teach_reading

            reading, _ = next(seen)
            faces, left_out = _faces(values, reading, before, insist=yes)
            unasked = left_out and not can_ask()
            if left_out and names is None and not faces:
                console(stderr=True).print("Nothing was taught.")
                raise typer.Exit(Status.DOUBT if unasked else Status.DONE)
            taught = teach_reading(set_name, reading, _listed(names), faces, bindings)
    if default:
        store.make_default(taught.name)
    set_views.show_set(taught, draw, as_json=as_json)
    if not as_json and store.default_set_name() != taught.name:
        name = f'"{taught.name}"' if " " in taught.name else taught.name
        console().print(f"Play with --set {name}, or for good: dicelens sets default {name}")
    if unasked:
        raise typer.Exit(Status.DOUBT)


def _listed(typed: str | None) -> list[str] | None:
    if typed is None:
        return None
    (listed,) = csv.reader([" ".join(typed.split()) or " "], skipinitialspace=True)
    return listed


def _faces(
    values: str | None, reading: Reading, dice_set: DiceSet, *, insist: bool
) -> tuple[list[TaughtFace], bool]:
    """The faces to learn, and whether one was left out for contradicting what was read."""
    from dicelens.calibration.faces.learning import faces_to_learn
    from dicelens.table.sets import claims_of

    left_out = []

    def insists(objection: str) -> bool:
        if insist or (can_ask() and set_views.insists(objection)):
            return True
        left_out.append(objection)
        if not can_ask():
            advice = f"{objection} That value is not taught. If it is right, add --yes."
            console(stderr=True).print(advice, style="yellow", soft_wrap=True)
        return False

    claims = claims_of(_listed(values), reading)
    return faces_to_learn(reading.all_dice, claims, dice_set.faces, insists), bool(left_out)


def _as_option(names: list[str]) -> str:
    """What to type so that `_listed` gives these back, commas and quotes included."""
    line = io.StringIO()
    csv.writer(line, lineterminator="").writerow(names)
    return shlex.quote(f"--names={line.getvalue()}")


def _guided(
    set_name: str,
    seen: Iterator[Seen],
    names: str | None,
    bindings: Mapping[str, str | None],
    folder: Path | None,
    as_json: bool,
) -> DiceSet:
    from dicelens.calibration.teaching import Teaching
    from dicelens.cli import guide
    from dicelens.table.sets import for_each_die

    teaching = Teaching(set_name)
    for count, (reading, image_rgb) in enumerate(seen):
        try:
            teaching.show(reading)
        except DiceSetError as error:
            if not can_ask():
                raise
            print_error(str(error))
            continue
        if names is not None and count == 0:
            _name_all(teaching, for_each_die(_listed(names), reading, "name"))
        if not can_ask():
            drawn = guide.show_groups(teaching, image_rgb, folder)
            if as_json:
                print_json(teaching.to_json() | {"drawn": drawn and str(drawn)})
            option = _as_option([die.colour or "-" for die in teaching.reading.all_dice])
            advice = f"Nothing is taught yet. Run this at a terminal, or add {option}"
            console(stderr=True).print(advice, soft_wrap=True)
            raise typer.Exit(Status.DOUBT)
        if guide.mend(teaching, image_rgb, folder):
            console(stderr=True).print(f"Saved: {set_views.summary(teaching.dice_set)}.")
    if teaching.dice_set.is_empty:
        raise DiceSetError(
            "Nothing was taught, so no set was made. Run the command again to retry."
        )
    return lessons.bind(set_name, bindings) if bindings else teaching.dice_set


def _name_all(teaching: "Teaching", names: list[str | None]) -> None:
    for number, name in enumerate(names, start=1):
        if name is None:
            teaching.skip(number)
        else:
            teaching.rename_die(number, name)


def _photos(first: str, tray: str | None) -> Generator[Seen, None, None]:
    """The photo on the command line, and then any more that the person names."""
    from dicelens.table.photos import look
    from dicelens.vision.track.tray import parse_tray

    seen = look(first, tray=(area := parse_tray(tray)))
    yield seen.reading, seen.image_rgb
    question = "Another photo for more examples, or Enter to finish"
    while typed := typer.prompt(question, "", show_default=False, err=True).strip():
        try:
            # A file dragged onto a terminal arrives quoted, or with its spaces escaped.
            seen = look(Path(typed.strip("\"'").replace("\\ ", " ")).expanduser(), tray=area)
        except DicelensError as error:
            print_error(str(error))
        else:
            yield seen.reading, seen.image_rgb


def _throws(source: str, tray: str | None) -> Generator[Seen, None, None]:
    """Throws under the camera, for as long as the person wants to go on."""
    with throws(source, dice_set=store.NO_SET, tray=tray) as thrown:
        console(stderr=True).print("Throw the whole set under the camera.")
        if (throw := next(thrown, None)) is None:
            raise DiceSetError("The video ended with no throw. Use one in which dice are thrown.")
        while throw is not None:
            yield throw.reading, throw.image_rgb
            if not typer.confirm("Throw again for more examples?", err=True):
                return
            console(stderr=True).print("Throw the dice.")
            throw = next(thrown, None)
