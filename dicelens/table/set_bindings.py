"""Checks what a dice set's colours are bound to, which the set itself knows only as words."""

from collections.abc import Mapping

from dicelens.campaign.log import CampaignLog
from dicelens.rules.core.bindings import refuse_misspelt_elements
from dicelens.rules.core.errors import RuleError


def check_bindings(bindings: Mapping[str, str | None]) -> None:
    """Refuse a misspelt element, unless a character of the current campaign has that name."""
    targets = [(colour, target) for colour, target in bindings.items() if target]
    try:
        refuse_misspelt_elements(targets, ())
    except RuleError:  # only then is the campaign opened, so that a damaged one stops no teaching
        refuse_misspelt_elements(targets, CampaignLog().state().characters)
