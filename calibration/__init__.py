"""What dice are called: the default colour names, and the dice sets that players teach."""
