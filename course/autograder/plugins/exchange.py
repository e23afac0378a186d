"""Collecting from nbgrader's exchange."""

from pathlib import Path
from typing import Any

from nbgrader.exchange.default import ExchangeCollect


class CollectWithoutLinks(ExchangeCollect):
    """nbgrader follows a link with the instructor's rights, so one could hand in the solutions.

    `nbgrader submit` never makes a link. What has one is left, and `grade` flags the student.
    """

    def do_copy(self, src: str, dest: str, log: Any = None) -> None:
        if Path(src).is_symlink() or any(path.is_symlink() for path in Path(src).rglob("*")):
            self.log.warning("%s holds a link, and was not collected.", src)
            Path(dest).mkdir()
            Path(dest, "not collected because of a link.txt").write_text(src, encoding="utf-8")
        else:
            super().do_copy(src, dest, log)
