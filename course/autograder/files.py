"""Writing a file in one step, and digests of content."""

import contextlib
import hashlib
import os
import threading
from collections.abc import Iterator
from pathlib import Path


@contextlib.contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """A file to write in place of `path`, so that a reader finds the old content or the new."""
    path.parent.mkdir(parents=True, exist_ok=True)
    partial = path.with_name(f".{os.getpid()}-{threading.get_ident()}.partial")
    try:
        yield partial
        if os.name == "nt" and path.exists():
            path.chmod(0o644)  # Windows will not replace a read-only file.
        partial.replace(path)
    finally:
        partial.unlink(missing_ok=True)


def write_whole(path: Path, content: str | bytes) -> None:
    with replacing(path) as partial:
        partial.write_bytes(_as_bytes(content))


def _as_bytes(content: str | bytes) -> bytes:
    return content.encode(errors="replace") if isinstance(content, str) else content


def digest(*parts: str | bytes) -> str:
    total = hashlib.sha256()
    for content in map(_as_bytes, parts):
        total.update(len(content).to_bytes(8) + content)
    return total.hexdigest()[:32]
