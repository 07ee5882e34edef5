"""Players' own games: game files, dice notation and the plain roll, on one engine of formulas."""
