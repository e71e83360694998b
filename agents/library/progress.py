"""How a slow reading reports to its caller."""

from collections.abc import Callable

Progress = Callable[[int, int], None]  # is given how many steps are done, and of how many; may raise to stop the work
