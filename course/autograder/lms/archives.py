"""Listing a zip or a folder, and refusing an unsafe one before anything is read from it."""

import contextlib
import functools
import io
import os
import re
import shutil
import stat
import unicodedata
import zipfile
import zlib
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import IO

from autograder.errors import UserError
from autograder.store.folders import is_hidden_folder

MOST_FILES = 250_000
MOST_GIGABYTES = 10
MOST_DEPTH = 30
SYSTEM_FILES = {".DS_Store", "Thumbs.db", "desktop.ini", "__MACOSX"}
DAMAGE = (zipfile.BadZipFile, zlib.error, EOFError, NotImplementedError, ValueError)
ENCRYPTED, UTF8_NAME = 0x1, 0x800  # a zip entry's flags


class Refused(UserError):
    """An archive that will not be unpacked. The text is the cause."""


@dataclass(frozen=True)
class Entry:
    parts: tuple[str, ...]
    size: int
    open: Callable[[], IO[bytes]]
    version: str  # a checksum or file times, which show a change without reading the file
    packed_at: str = ""  # the date in the zip, in an unknown time zone

    @property
    def name(self) -> str:
        return "/".join(self.parts)

    def read(self, size: int) -> bytes:
        with self._reading() as stream:
            return stream.read(size)

    def copy_to(self, path: Path) -> None:
        path.parent.mkdir(parents=True, exist_ok=True)
        with self._reading() as stream, path.open("wb") as copy:
            shutil.copyfileobj(stream, copy, 2**20)

    @contextlib.contextmanager
    def _reading(self) -> Iterator[IO[bytes]]:
        try:
            with self.open() as stream:
                yield stream
        except DAMAGE as error:
            raise Refused(f"{self.name!r} is damaged") from error


def is_system_file(parts: tuple[str, ...]) -> bool:
    return not SYSTEM_FILES.isdisjoint(parts) or parts[-1].startswith("._")


def is_clutter(parts: tuple[str, ...]) -> bool:
    """Checkpoints, caches and hidden files, none of which `grade` looks at."""
    hidden_folder = any(map(is_hidden_folder, parts[:-1]))
    return hidden_folder or parts[-1].startswith(".") or is_system_file(parts)


@contextlib.contextmanager
def opened(path: Path, most_files: int = MOST_FILES) -> Iterator[list[Entry]]:
    """The files in a zip or a folder, sorted by path."""
    with contextlib.ExitStack() as stack:
        try:
            archive = None if path.is_dir() else stack.enter_context(zipfile.ZipFile(path))
        except DAMAGE as error:
            raise Refused("it is not a zip, or is cut short") from error
        entries, total = [], 0
        for entry in _in_zip(archive) if archive else _in_folder(path, ()):
            entries.append(entry)
            total += entry.size
            if len(entries) > most_files:
                raise Refused(f"it holds more than {most_files:,} files")
            if total > MOST_GIGABYTES * 2**30:
                raise Refused(f"it holds more than {MOST_GIGABYTES} GB")
            if len(entry.parts) > MOST_DEPTH:
                raise Refused(f"its folders are nested more than {MOST_DEPTH} deep")
        yield sorted(entries, key=lambda entry: entry.parts)


def _in_zip(archive: zipfile.ZipFile) -> Iterator[Entry]:
    for info in archive.infolist():
        name = info.filename
        if not info.flag_bits & UTF8_NAME:
            with contextlib.suppress(UnicodeError):  # macOS writes UTF-8 without saying so
                name = name.encode("cp437").decode()
        name = unicodedata.normalize("NFC", name).replace("\\", "/")
        parts = tuple(part for part in name.split("/") if part not in ("", "."))
        if not parts:
            continue
        if ".." in parts or re.match(r"/|[A-Za-z]:/", name):
            raise Refused(f"the path {name!r} leads out of it")
        if name.endswith("/"):
            continue
        if stat.S_ISLNK(info.external_attr >> 16) and not is_clutter(parts):
            raise Refused(f"{name!r} is a link")
        if info.flag_bits & ENCRYPTED:
            raise Refused("it needs a password")
        # Python puts no bound on what the other methods expand to.
        if info.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
            raise Refused(f"{name!r} is compressed by a method other than Deflate")
        packed_at = "{}-{:02}-{:02}T{:02}:{:02}:{:02}".format(*info.date_time)
        open_it = functools.partial(archive.open, info)
        yield Entry(parts, info.file_size, open_it, str(info.CRC), packed_at)


def _in_folder(folder: Path, above: tuple[str, ...]) -> Iterator[Entry]:
    with os.scandir(folder) as listing:
        for item in listing:
            path, parts = Path(item.path), (*above, unicodedata.normalize("NFC", item.name))
            if item.is_dir(follow_symlinks=False):
                yield from _in_folder(path, parts)
            elif item.is_file(follow_symlinks=False) or is_clutter(parts):
                facts = path.lstat()
                version = f"{facts.st_ino} {facts.st_mtime_ns} {facts.st_ctime_ns}"
                yield Entry(parts, facts.st_size, functools.partial(io.FileIO, path), version)
            else:
                raise Refused(f"{'/'.join(parts)!r} is a link or a device")
