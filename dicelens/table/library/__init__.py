"""Spellbooks, oracles and games: the players' TOML files, and those that come with dicelens."""
