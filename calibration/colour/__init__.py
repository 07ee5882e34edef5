"""From a die's measured appearance to the chance of each colour's name."""
