"""Glasspunk: elemental spells and the action roll."""
