"""Do Anything D6: challenges, boons and banes."""
