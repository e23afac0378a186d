"""The marking page as one file, in which no script but its own can run."""

import base64
import hashlib
import json
from importlib.resources import files
from string import Template
from typing import Any

SCRIPTS = ("dom", "sources", "saving", "answers", "giving", "view", "flags", "keys")


def marking_page(share: dict[str, Any] | None = None) -> str:
    """The page for the server, or with `share`, an assistant's copy that works offline."""
    static = files("autograder.marking") / "static"

    def read(name: str) -> str:
        return (static / name).read_text(encoding="utf-8")

    style = read("page.css")
    script = '"use strict";\n' + "\n".join(read(f"{name}.js") for name in SCRIPTS)
    server = "'none'" if share else "'self'"
    policy = (
        f"default-src 'none'; script-src {_hash(script)}; style-src {_hash(style)}; "
        "style-src-attr 'unsafe-inline'; "  # for the few styles that formulas are allowed
        f"img-src data:; connect-src {server}; base-uri 'none'; form-action 'none'"
    )
    data = json.dumps(share).replace("<", "\\u003c")
    return Template(read("page.html")).substitute(
        policy=policy, style=style, script=script, share=data
    )


def _hash(text: str) -> str:
    return f"'sha256-{base64.b64encode(hashlib.sha256(text.encode()).digest()).decode()}'"
