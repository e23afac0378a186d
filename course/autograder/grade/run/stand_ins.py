"""Stand-ins for the library calls that work in Jupyter, and cannot in the student's process."""

import builtins
import getpass
import mimetypes
import pdb
import shutil
from typing import Any

import pandas as pd
import threadpoolctl

DISABLED = {
    # A debugger, given only empty lines, would ask for ever.
    pdb.Pdb: ["set_trace", "interaction"],
    # Confinement denies changes to a file's mode and times, which every copy would make.
    shutil: ["copymode", "copystat"],
    # scikit-learn would read /proc to limit thread pools, which have one thread already.
    threadpoolctl.ThreadpoolController: ["_load_libraries"],
}


def _nothing(*args: Any, **kwargs: Any) -> None:
    pass


def install() -> None:
    for owner, names in DISABLED.items():
        for name in names:
            setattr(owner, name, _nothing)
    vars(builtins).update(input=lambda prompt="": "")
    vars(getpass).update(getpass=input)
    mimetypes.knownfiles.clear()  # They lie in /etc.
    pd.set_option("display.max_columns", 20)  # as in a notebook, not to fit a terminal
