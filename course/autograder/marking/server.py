"""Serving the marking page to this computer alone, at an address that holds a secret token."""

import asyncio
import contextlib
import json
import logging
import secrets
import signal
import tempfile
import threading
import webbrowser
from collections.abc import Callable
from pathlib import Path
from typing import Any

from tornado.httpserver import HTTPServer
from tornado.netutil import bind_sockets
from tornado.web import Application, HTTPError, RequestHandler

from autograder.errors import UserError
from autograder.marking.desk import Desk, Json
from autograder.marking.flags import flagged_submission, settle
from autograder.marking.giving import Change, change_line, give, keep_comment
from autograder.marking.page import marking_page

LOOPBACK = "127.0.0.1"


def _give(desk: Desk, question: str, changes: list[Json]) -> list[Json]:
    read = [Change.read(change, desk.rubrics[question].points) for change in changes]
    return [vars(refusal) for refusal in give(desk, question, read)]


ACTIONS: dict[str, Callable[..., Any]] = {
    "outline": Desk.outline,
    "work": Desk.work,
    "order": Desk.order,
    "give": _give,
    "line": change_line,
    "comment": keep_comment,
    "flag": flagged_submission,
    "settle": settle,
}


class _Handler(RequestHandler):
    def initialize(self, desk: Desk, token: str) -> None:
        self.desk, self.token = desk, token

    def set_default_headers(self) -> None:
        self.set_header("Cache-Control", "no-store")
        self.set_header("X-Content-Type-Options", "nosniff")
        self.set_header("X-Frame-Options", "DENY")

    def prepare(self) -> None:
        request = self.request
        own = f"http://{request.host}"
        if not (
            request.host_name in (LOOPBACK, "localhost")
            and request.headers.get("Origin", own) == own
            and secrets.compare_digest(self.path_args[0].encode(), self.token.encode())
        ):
            raise HTTPError(403)

    def get(self, token: str, action: str) -> None:
        if action:
            raise HTTPError(404)
        self.write(marking_page())

    async def post(self, token: str, action: str) -> None:
        try:
            asked = json.loads(self.request.body)
            # In a thread, so that answers are still shown while a save waits for `grade`.
            reply = {"result": await asyncio.to_thread(ACTIONS[action], self.desk, **asked)}
        except (UserError, OSError) as error:
            self.set_status(409)
            reply = {"error": str(error)}
        except (KeyError, TypeError, ValueError) as error:
            self.set_status(400)
            reply = {"error": f"The request could not be carried out ({error!r}): reload the page."}
        self.write(reply)


def serve(desk: Desk, port: int, browser: bool) -> None:
    """Serve the page until the user presses Ctrl-C."""
    logging.getLogger("tornado.access").disabled = True  # The page shows whatever fails.
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    with contextlib.suppress(KeyboardInterrupt):
        asyncio.run(_serve(desk, port, browser))


async def _serve(desk: Desk, port: int, browser: bool) -> None:
    token, sockets = secrets.token_urlsafe(24), bind_sockets(port, LOOPBACK)
    routes: list[Any] = [(r"/([^/]*)/?(\w*)", _Handler, {"desk": desk, "token": token})]
    HTTPServer(Application(routes)).add_sockets(sockets)
    address = f"http://{LOOPBACK}:{sockets[0].getsockname()[1]}/{token}/"
    print(f"Mark {desk.assignment_id} at {address}\nPress Ctrl-C here when you stop.", flush=True)
    # The browser gets the token through a private file: other users can read a command line.
    with tempfile.TemporaryDirectory(prefix=".open-", dir=desk.course.records) as folder:
        if browser:
            link = Path(folder, "mark.html")
            link.write_text(f'<meta http-equiv="refresh" content="0; url={address}">')
            threading.Thread(target=webbrowser.open, args=[link.as_uri()], daemon=True).start()
        await asyncio.Event().wait()
