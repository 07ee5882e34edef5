"""Drawing numbers and labels on the dice of a picture."""
