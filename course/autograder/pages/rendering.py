"""The templates of the HTML pages. Every value is escaped unless it is `Markup`."""

import functools

from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup

from linreg.checks.notices import with_code

templates = Environment(
    loader=PackageLoader("autograder.pages"),
    autoescape=True,
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
    auto_reload=False,
)
templates.filters["points"] = lambda value: f"{round(value, 2):g}"
templates.filters["with_code"] = functools.lru_cache(1_000)(lambda text: Markup(with_code(text)))
