"""Starting a Python that knows nothing of the instructor's environment."""

import os
import subprocess
import sys
from pathlib import Path
from typing import Any

PASSED_ON = ("LD_LIBRARY_PATH", "OPENBLAS_CORETYPE", "OPENBLAS_L2_SIZE", "SYSTEMROOT")


def start_python(module: str, home: Path, **options: Any) -> subprocess.Popen[bytes]:
    """Run a module of this package, with `home` as its working and home folder."""
    environment = {name: os.environ[name] for name in PASSED_ON if name in os.environ}
    environment |= dict.fromkeys(["HOME", "USERPROFILE"], str(home))
    environment |= dict.fromkeys(["USER", "USERNAME"], "student")
    environment |= dict.fromkeys(
        ["OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS"], "1"
    )
    environment |= {
        "JOBLIB_MULTIPROCESSING": "0",
        "MALLOC_ARENA_MAX": "1",  # or each thread would reserve 64 MB of addresses
        # Asking the system anew for each large array costs more than filling it.
        "MALLOC_MMAP_THRESHOLD_": str(2**25),
        "MALLOC_TRIM_THRESHOLD_": str(2**26),
        "MPLBACKEND": "agg",
        "MPLCONFIGDIR": _matplotlib_cache(),  # or it would list the fonts anew
        "NBGRADER_EXECUTION": "autograde",
        "PATH": os.defpath,
        "PYTHONHASHSEED": "0",
        "PYTHONPATH": os.pathsep.join(_import_path()),
        "PYTHONUTF8": "1",
    }
    command = [sys.executable, "-B", "-P", "-m", f"autograder.grade.run.{module}"]
    return subprocess.Popen(command, cwd=home, env=environment, **options)


def _matplotlib_cache() -> str:
    """Matplotlib's cache folder on Linux, worked out here because importing Matplotlib is slow."""
    caches = os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache"
    return os.environ.get("MPLCONFIGDIR") or str(Path(caches, "matplotlib"))


def _import_path() -> list[str]:
    """Where this process found its packages: with another HOME, the child would miss some."""
    packages = [entry for entry in sys.path if Path(entry).name.endswith("-packages")]
    standard = [entry for entry in sys.path if Path(entry).is_relative_to(Path(os.__file__).parent)]
    return [*(e for e in standard if e not in packages), str(Path(__file__).parents[3]), *packages]
