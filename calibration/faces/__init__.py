"""Faces that a set is taught, such as a logo for the 6: learning them and knowing them again."""
