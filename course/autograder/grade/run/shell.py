"""The IPython shell in the student's process. It gathers outputs as a kernel would send them."""

import base64
import contextlib
import io
import re
import sys
import traceback
from collections import Counter
from collections.abc import Callable
from pathlib import Path
from types import CodeType
from typing import Any

import matplotlib.pyplot as plt
from IPython.core.displayhook import DisplayHook
from IPython.core.displaypub import DisplayPublisher
from IPython.core.inputtransformer2 import TransformerManager
from IPython.core.interactiveshell import InteractiveShell
from IPython.core.magic import needs_local_scope
from IPython.utils.text import SList
from matplotlib.figure import Figure
from traitlets.config import Config

from autograder.grade.run import limits, stand_ins

REPETITIONS = re.compile(r"^(\s*-[nr] *\d+)*")
# Without one of these, a cell has no magic, shell line, call without brackets or request for help.
IPYTHON_SYNTAX = re.compile(r"[%?]|!(?!=)|^\s*[,;/!]")
_run_statement = InteractiveShell.run_code  # as it is before any cell can patch it


class _Stream(io.TextIOBase):
    encoding = "utf-8"

    def __init__(self, shell: "Shell", name: str) -> None:
        self._shell, self.name = shell, name

    def write(self, text: str) -> int:
        self._shell.add_text(self.name, text)
        return len(text)

    def close(self) -> None:
        """Stay open, since the next cell prints here too."""


class _Results(DisplayHook):
    shell: Any

    def write_output_prompt(self) -> None:
        """Write no `Out[1]:`, which is not part of a notebook's output."""

    def write_format_data(self, format_dict: Any, md_dict: Any = None) -> None:
        self.shell.add_data("execute_result", format_dict)


class _Displays(DisplayPublisher):
    shell: Any

    def publish(self, data: Any, *args: Any, **kwargs: Any) -> None:
        self.shell.add_data("display_data", data)

    def clear_output(self, wait: bool = False) -> None:
        """Clear nothing, so that whoever marks the work sees all that was shown."""


class Transformer(TransformerManager):
    def do_token_transforms(self, lines: list[str]) -> list[str]:
        """Skipped for plain Python, since tokenising takes longer than running most cells."""
        if any(map(IPYTHON_SYNTAX.search, lines)):
            return super().do_token_transforms(lines)
        return lines


class Shell(InteractiveShell):
    """Shell lines do nothing, `input()` gives an empty line, and `%timeit` runs its code once."""

    def __init__(self) -> None:
        config = Config()
        config.HistoryManager.enabled = False
        config.DisplayFormatter.active_types = ["text/plain", "image/png"]
        hooks = {"displayhook_class": _Results, "display_pub_class": _Displays}
        super().__init__(config=config, xmode="Minimal", **hooks)
        self.input_transformer_manager = Transformer()
        self.before_statement: Callable[[], None] = lambda: None
        self._begin({}, carry_on=False, figures=0)

    def take_over(self) -> None:
        """Become the place where this process shows its figures and asks for input."""
        stand_ins.install()
        vars(plt).update(show=lambda *args, **kwargs: self._show_figures())
        shell: Any = self
        shell.display_formatter.formatters["image/png"].for_type(Figure, self._picture)
        timeit = shell.find_line_magic("timeit")

        @needs_local_scope
        def once(line: str, cell: str | None = None, local_ns: Any = None) -> Any:
            return timeit("-n1 -r1 " + REPETITIONS.sub("", line), cell, local_ns)

        shell.register_magic_function(once, "line_cell", "timeit")

    def take_streams(self) -> None:
        sys.stdout, sys.stderr = _Stream(self, "stdout"), _Stream(self, "stderr")

    def run(self, source: str, counted: bool = True, **options: Any) -> dict[str, Any]:
        """Run a cell. The options are those of `Kernel.run`."""
        self._begin(**options)
        with contextlib.suppress(OSError):  # a cell may have written a module a moment ago
            sys.path_importer_cache.pop(str(Path.cwd()), None)
        self.run_cell(source, store_history=counted)
        self._show_figures()
        return {"outputs": self._outputs, "error": "MemoryError" * self._out_of_memory}

    def add_text(self, stream: str, text: str) -> None:
        if not (text := self._cut(stream, text)):
            return
        if self._outputs and self._outputs[-1].get("name") == stream:
            self._outputs[-1]["text"] += text
        else:
            self._outputs.append({"output_type": "stream", "name": stream, "text": text})

    def add_data(self, kind: str, data: dict[str, Any]) -> None:
        text, png = self._cut(kind, str(data.get("text/plain", ""))), data.get("image/png")
        if isinstance(png, bytes):
            png = base64.b64encode(png).decode()
        if (text or png) and (len(self._outputs) < limits.OUTPUTS or kind == "execute_result"):
            self._outputs.append({"output_type": kind, "text": text, "png": str(png or "")})

    def _begin(self, left_out: dict[int, str], carry_on: bool, figures: int) -> None:
        self._left_out, self._carry_on, self._figures = left_out, carry_on, figures
        self._outputs: list[dict[str, Any]] = []
        self._written = Counter[str]()
        self._begun = 0
        self._out_of_memory = False

    def _cut(self, kind: str, text: str) -> str:
        kept = text[: limits.OUTPUT_CHARACTERS - self._written[kind]]
        self._written[kind] += len(kept)
        return kept

    def _add_error(self, name: str, text: str, line: int) -> None:
        error = {"ename": name, "evalue": text[:500], "line": line, "number": self._begun}
        self._outputs.append({"output_type": "error", **error})

    def _picture(self, figure: Figure) -> bytes | None:
        if self._figures <= 0:
            return None
        self._figures -= 1
        figure.savefig(picture := io.BytesIO(), format="png", dpi=80)
        return picture.getvalue()

    def _show_figures(self) -> None:
        try:
            for number in plt.get_fignums():
                png = self._picture(plt.figure(number))
                self.add_data("display_data", {"text/plain": "<Figure>", "image/png": png})
        except Exception:
            self.showtraceback()
        finally:
            plt.close("all")

    # The rest replaces methods of IPython's.

    def should_run_async(self, raw_cell: str, **options: Any) -> bool:
        """Look for the keywords first, since IPython compiles the cell again to find out."""
        might = "await" in raw_cell or "async" in raw_cell
        return might and super().should_run_async(raw_cell, **options)

    async def run_code(self, code_obj: CodeType, result: Any = None, **options: Any) -> bool:
        """Run one statement of a cell. True ends the cell."""
        self.before_statement()
        self._begun += 1
        if cause := self._left_out.get(self._begun):
            line = max(line or 0 for *_, line in [*code_obj.co_lines()][:2])
            self._add_error(limits.STOPPED, cause, line)
            return not self._carry_on
        failed = await _run_statement(self, code_obj, result, **options)
        return self._out_of_memory or bool(failed) and not self._carry_on

    def showtraceback(self, exc_tuple: Any = None, *args: Any, **kwargs: Any) -> None:
        _, error, trace = exc_tuple or sys.exc_info()
        if type(error) is Exception and isinstance(error.__cause__, OSError):
            error = error.__cause__  # which is how `%run` reports a missing file
        self._out_of_memory |= isinstance(error, MemoryError)
        lines = (n for f, n in traceback.walk_tb(trace) if f.f_globals is self.user_global_ns)
        line = next(lines, 0) or getattr(error, "lineno", 0)
        text = traceback.format_exception_only(error)[-1].partition(": ")[2].strip()
        self._add_error(type(error).__name__, text, line if isinstance(line, int) else 0)

    def showsyntaxerror(self, *args: Any, **kwargs: Any) -> None:
        self.showtraceback()

    def system(self, cmd: str) -> None:
        """No other program can be started."""

    def getoutput(self, *args: Any, **kwargs: Any) -> SList:
        return SList()

    def enable_matplotlib(self, gui: Any = None) -> tuple[str, str]:
        return "inline", "inline"

    def enable_gui(self, gui: Any = None) -> None:
        """There is no screen."""

    def ask_exit(self) -> None:
        """Ignore `exit()`, so that the later cells are graded too."""

    def _tee(self, channel: str) -> Any:
        """IPython's own version keeps a copy of all that is printed, without limit."""
        return contextlib.nullcontext()
