"""A real JupyterLab on this machine's loopback address."""

import contextlib
import json
import os
import secrets
import subprocess
import time

from ipykernel.kernelspec import get_kernel_dict


@contextlib.contextmanager
def jupyterlab(page, folder, state, theme="JupyterLab Light"):
    """Logs `page` in, and yields a function from a path on the server to its address."""
    settings = {
        "apputils-extension/themes": {"theme": theme},
        "apputils-extension/notification": {"fetchNews": "false", "checkForUpdates": False},
        "notebook-extension/tracker": {"windowingMode": "none"},
    }
    for name, values in settings.items():
        file = state / "settings" / "@jupyterlab" / f"{name}.jupyterlab-settings"
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_text(json.dumps(values))
    # Kernels import the release's own helpers, which a PYTHONPATH would hide.
    kernel = get_kernel_dict() | {"env": {"PYTHONPATH": ""}}
    (state / "kernels" / "python3").mkdir(parents=True, exist_ok=True)
    (state / "kernels" / "python3" / "kernel.json").write_text(json.dumps(kernel))
    token = secrets.token_hex()
    environment = os.environ | {
        "JUPYTER_TOKEN": token,
        "JUPYTER_CONFIG_DIR": str(state),
        "JUPYTER_PATH": str(state),
        "JUPYTER_RUNTIME_DIR": str(state / "runtime"),
        "JUPYTERLAB_SETTINGS_DIR": str(state / "settings"),
        "JUPYTERLAB_WORKSPACES_DIR": str(state / "workspaces"),
    }
    command = ["jupyter-lab", "--no-browser", "--allow-root", "--ip=127.0.0.1", "--port=0"]
    command += ["--expose-app-in-browser", "--LabApp.extension_manager=readonly"]
    with (
        (state / "server.log").open("w") as log,
        subprocess.Popen(command, cwd=folder, env=environment, stderr=log) as server,
    ):
        try:
            while not _is_up(state):
                assert server.poll() is None, (state / "server.log").read_text()
                time.sleep(0.1)
            [info] = (state / "runtime").glob("jpserver-*.json")
            port = json.loads(info.read_text())["port"]
            page.goto(f"http://127.0.0.1:{port}/lab?token={token}")
            page.locator(".jp-Launcher").wait_for()
            yield lambda path: f"http://127.0.0.1:{port}/{path}"
        finally:
            server.terminate()


def _is_up(state):
    """The server may say so before it has written the file that holds its port."""
    written = any(file.stat().st_size for file in state.glob("runtime/jpserver-*.json"))
    return written and "is running at" in (state / "server.log").read_text()


def command(page, name):
    page.evaluate("async name => { await window.jupyterapp.commands.execute(name) }", name)


def open_notebook(page, address):
    page.goto(address)
    page.get_by_text("Python 3 (ipykernel) | Idle").wait_for()


def cut_off(page):
    """Each formula, table, picture, message or control that is wider than its cell."""
    return page.evaluate("""() => {
        const parts = "mjx-math, table, img, code, p, div.jupyter-widgets, input, label";
        const boxes = ".jp-RenderedMarkdown, .jp-OutputArea-output";
        return [...document.querySelectorAll(boxes)].flatMap(box =>
            [...box.querySelectorAll(parts)]
            .filter(e => e.getBoundingClientRect().right > box.getBoundingClientRect().right + 1)
            .map(e => `${e.tagName} near: ${box.textContent.slice(0, 60)}`))
    }""")
