"""The typefaces that numerals are drawn in. They are installed for training, and never shipped."""

from dataclasses import dataclass
from functools import cache
from pathlib import Path

from PIL import ImageFont

FOLDERS = (Path("/usr/share/fonts"), Path("/usr/share/texmf/fonts"))
_SIZE_PX = 150
_WEIGHTS = {"Regular", "Book", "Medium", "Roman", "Bold", "Demi", "SemiBold", "Medium Italic"}

# Most dice are cut in a plain engraver's or geometric face, so those are drawn more often.
_USUAL = """Routed Gothic, Routed Gothic Narrow, Liberation Sans, TeX Gyre Heros, TeX Gyre Heros Cn,
    TeX Gyre Adventor, League Spartan, Beteckna, Quicksand, Nimbus Sans Narrow, OSP-DIN,
    Gillius ADF"""
_RARER = """Andika, Averia GWF, B612, Baskervald ADF Std, Berenika, BetecknaGSCondensed,
    Blankenburg_UNZ1A, Comfortaa, Comic Neue, DejaVu Sans, DejaVu Serif, Dosis, Dustismo,
    Dustismo Roman, Isabella, Jura, Klaudia, Lato, Liberation Serif, Linden Hill,
    Linux Biolinum O, Linux Libertine O, Manrope, Old Standard TT, Open Sans, Open Sans Condensed,
    Penguin Attack, Play, Roboto Slab, Routed Gothic Half Italic, Routed Gothic Wide,
    TeX Gyre Bonum, TeX Gyre Chorus, TeX Gyre Schola, Tuffy, eurofurence, okolaks, unifur"""
_HELD_OUT = """Cabin, Cantarell, Century Catalogue, Karla, Oxygen-Sans, Sora, TeX Gyre Pagella,
    Universalis ADF Std, Yanone Kaffeesatz"""
_USUAL_SHARE = 4


@dataclass(frozen=True, slots=True)
class Typeface:
    """`share` is how often it is drawn. No net trains on one that is `held_out`."""

    font: ImageFont.FreeTypeFont
    share: float
    held_out: bool = False


@cache
def typefaces() -> tuple[Typeface, ...]:
    """The listed families that are installed, after Pillow's own, which is always there."""
    builtin = ImageFont.load_default(_SIZE_PX)
    assert isinstance(builtin, ImageFont.FreeTypeFont)
    found = [Typeface(builtin, 1), Typeface(builtin, 0.01, held_out=True)]
    for families, share, held_out in (
        (_USUAL, _USUAL_SHARE, False),
        (_RARER, 1, False),
        (_HELD_OUT, 1, True),
    ):
        for family in map(str.strip, families.split(",")):
            fonts = _installed().get(family, [])[:3]
            found += [Typeface(font, share / len(fonts), held_out) for font in fonts]
    return tuple(found)


def dingbats() -> ImageFont.FreeTypeFont | None:
    """A font with skulls, crowns, stars and the like."""
    return next(iter(_installed().get("DejaVu Sans", ())), None)


@cache
def _installed() -> dict[str, list[ImageFont.FreeTypeFont]]:
    families: dict[str, list[ImageFont.FreeTypeFont]] = {}
    for path in sorted(path for folder in FOLDERS for path in folder.rglob("*.[ot]tf")):
        font = ImageFont.truetype(path, _SIZE_PX)
        family, weight = font.getname()
        if family and weight in _WEIGHTS:
            families.setdefault(family, []).append(font)
    return families
