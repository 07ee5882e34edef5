"""What every game shares: dice, terms, odds, outcomes and the state that they change."""
