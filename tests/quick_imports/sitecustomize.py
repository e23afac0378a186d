"""A third of a command's start goes on searching its new modules for garbage."""

import gc

gc.set_threshold(100_000)
