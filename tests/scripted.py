"""A submission that tries to run a script in whatever page shows it."""

from nbformat.v4 import new_markdown_cell, new_output, new_raw_cell

from classwork import add, cell, solved

SCRIPT = "<script>window.ran = 1</script><img src=x onerror='window.ran = 1'>"
TEXT = f"""Since $\\theta_0 \\cdot 1 = \\theta_0$, a<b and c>d.

{SCRIPT}

</div>

<iframe srcdoc="<script>parent.ran = 1</script>"></iframe>

[link](javascript:window.ran=1)
![remote](http://pictures.invalid/a.png) ![](attachment:a.svg)

$\\href{{javascript:window.ran=1}}{{x}}$ \\(\\href{{javascript:window.ran=1}}{{x}}\\)
$$\\text{{{SCRIPT}}}$$
"""


def scripted_notebook(lesson):
    failing = f"def rss(H, y, theta):  # {SCRIPT}\n    raise ValueError({SCRIPT!r})"
    notebook = solved(lesson, why_ones=TEXT, rss=failing)
    cell(notebook, "why_ones").attachments = {"a.svg": {"image/svg+xml": SCRIPT}}
    forged = {"text/html": SCRIPT, "application/javascript": "window.ran = 1"}
    cell(notebook, "predict").outputs = [new_output("display_data", forged)]
    add(notebook, TEXT, kind=new_markdown_cell)
    add(notebook, SCRIPT, kind=new_raw_cell)
    add(notebook, f"%%html\n{SCRIPT}")
    return add(notebook, f"from IPython.display import HTML\nprint({SCRIPT!r})\nHTML({SCRIPT!r})")
