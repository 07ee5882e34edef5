"""Every hand edit, by the name that the page and the log use. A new one is added here."""

from dicelens.rules.core import sheet_edits, table_edits
from dicelens.rules.core.sheet_edits import Edit

_ALL = (
    sheet_edits.AddCharacter,
    sheet_edits.SetCharacter,
    sheet_edits.Rest,
    sheet_edits.RemoveCharacter,
    sheet_edits.AddItem,
    sheet_edits.RemoveItem,
    sheet_edits.SetCondition,
    sheet_edits.RemoveCondition,
    table_edits.SetScene,
    table_edits.SetBane,
    table_edits.SetClock,
    table_edits.TickClock,
    table_edits.RemoveClock,
    table_edits.ChangeSettings,
    table_edits.Bind,
    table_edits.Unbind,
    table_edits.SaveSpell,
    table_edits.ForgetSpell,
)

EDITS: dict[str, type[Edit]] = {edit.key: edit for edit in _ALL}
