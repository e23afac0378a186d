import importlib.metadata
import os
import re
import subprocess
import sys
import tomllib
import zipfile

import grimp
import yaml
from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

from tiny import QUICK_IMPORTS, ROOT

PROJECT = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]
WANTED = [*map(Requirement, PROJECT["dependencies"] + PROJECT["optional-dependencies"]["test"])]
FROM_PIP = {"landlock", "playwright", "pyseccomp"}


def test_the_conda_environment_matches_the_project():
    *listed, by_pip = yaml.safe_load((ROOT / "environment.yml").read_text())["dependencies"]
    tools = [f"python{PROJECT['requires-python']}", "make", "pip"]
    assert {
        Requirement(re.sub("-base|python-(?=tzdata)", "", line.replace("_", "-")))
        for line in listed
    } == {
        *map(Requirement, tools),
        *(wanted for wanted in WANTED if wanted.name not in FROM_PIP),
    }
    assert by_pip == {"pip": ["--editable .[test]"]}


def test_the_pins_satisfy_the_project():
    pins = dict(re.findall(r"^([\w-]+)==(\S+)", (ROOT / "requirements.txt").read_text(), re.M))
    assert [wanted for wanted in WANTED if pins[wanted.name] not in wanted.specifier] == []


def test_every_imported_package_is_declared():
    graph = grimp.build_graph(
        "autograder", "linreg", include_external_packages=True, cache_dir=None
    )
    packages = {module.partition(".")[0] for module in graph.modules}
    providers = importlib.metadata.packages_distributions()
    imported = {
        canonicalize_name(providers[package][0])
        for package in packages - sys.stdlib_module_names - {"autograder", "linreg"}
    }
    assert imported <= {Requirement(line).name for line in PROJECT["dependencies"]}


def test_a_wheel_is_enough_for_the_demo(tmp_path):
    build = [sys.executable, "-m", "hatchling", "build", "-t", "wheel", "-d", tmp_path]
    subprocess.run(build, cwd=ROOT, check=True)
    site = tmp_path / "site-packages"
    with zipfile.ZipFile(next(tmp_path.glob("*.whl"))) as wheel:
        wheel.extractall(site)
    code = "import autograder.cli as c; print(c.__file__); raise SystemExit(c.main(['demo']))"
    printed = subprocess.check_output(
        [sys.executable, "-c", code],
        cwd=tmp_path,
        env=os.environ | {"PYTHONPATH": os.pathsep.join(map(str, [site, QUICK_IMPORTS]))},
        text=True,
    )
    assert printed.startswith(str(site))
    rows = [re.findall(r"([\d.]+) / (\d+)", line) for line in re.findall(r"^0\d-.*", printed, re.M)]
    assert len(rows) == len(list(ROOT.glob("source/*/*.ipynb")))
    for (right, most), *_, (partly, _), (untouched, _) in rows:
        assert float(right) == float(most) > float(partly) > float(untouched) == 0
    assert len(list(tmp_path.glob("demo/feedback/*/*/*.html"))) == len(rows) * len(rows[0])
    assert list(tmp_path.glob("demo/reports/*.html"))
