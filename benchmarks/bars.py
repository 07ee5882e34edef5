"""Printing a measured figure beside the bar that it must meet."""


def report(title: str, figure: float, bar: float | None) -> bool:
    """Print one line, and return whether the figure is at most the bar, if there is one."""
    met = bar is None or figure <= bar
    limit = "" if bar is None else f" (at most {bar})"
    print(f"{title}: {figure:.3g}{limit}{'' if met else ' MISSED'}", flush=True)
    return met
