NO_DIE, PIP_DIE, UNREAD_DIE = range(3)
SIDES = (4, 6, 8, 10, 100, 12, 20)
CLASSES = 3 + len(SIDES)
EDGE_OF_WIDTH = 0.625  # A crop is two such edges wide, which leaves a margin round the die.
CELL_PX, USUAL_HEIGHT_PX = 4, 16
