"""D6 Storyteller: the action roll, recovery, conditions and clocks."""
