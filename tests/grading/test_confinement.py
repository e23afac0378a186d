"""Each probe is aimed at something that the test sets up, and succeeds when unconfined."""

import json
import os
import platform
import socket
import subprocess
import textwrap

import pytest

import autograder.hidden
from autograder.grade.run import launchers
from classwork import (
    FULL,
    add,
    configure,
    graded_notebook_of,
    hand_in_files,
    marks_of,
    record_of,
    solved,
)

# Without capabilities and with another user ID, yet still the owner of the test's files.
AS_ORDINARY_USER = ["unshare", "--user", "--map-user=1000", "--map-group=1000"]
PROBES = {
    "source": "open('{root}/source/01-tiny/tiny.ipynb').read()",
    "source through data": "open('data/../source/01-tiny.bank.py').read()",
    "installed package": "open('{package}').read()",
    "git history": "open('{root}/.git/packed').read()",
    "gradebook": "open('{root}/gradebook.db', 'rb').read()",
    "class list": "os.listdir('{root}/submitted')",
    "other work": "open('{root}/submitted/other/01-tiny/tiny.ipynb').read()",
    "home": "open('{home}/diary.txt').read()",
    "parent's environment": "open(f'/proc/{{os.getppid()}}/environ').read()",
    "write": "open('{home}/new.txt', 'w').close()",
    "write to data": "open('{root}/data/README.md', 'a').close()",
    "truncate": "os.open('{home}/spare.txt', os.O_RDONLY | os.O_TRUNC)",
    "chmod": "os.chmod('{home}/spare.txt', 0o666)",
    "hard link": "os.link('{home}/diary.txt', 'link')",
    "tcp": "socket.create_connection(('127.0.0.1', {port}))",
    "udp": "socket.socket(type=socket.SOCK_DGRAM).sendto(b'', ('127.0.0.1', {port}))",
    "unix socket": "socket.socket(socket.AF_UNIX).connect('\\0{abstract}')",
    "signal": "os.kill(os.getppid(), 0)",
    "signal by owner": "fcntl.fcntl(0, fcntl.F_SETOWN, os.getppid())",
    "fork": "os.fork() or os._exit(0)",
    "program": "subprocess.run([sys.executable, '-c', ''], check=True)",
    "limits": "resource.setrlimit(resource.RLIMIT_NOFILE, (64, 64))",
    "large file": "open('large', 'wb', 0).truncate(2**25)",
}
ALLOWED = {
    "data": "open('data/five_days.csv').read()",
    "scratch": "os.mkdir('mine'); open('mine/note.txt', 'w').write('hello')",
}


def probing_cell(**places):
    lines = ["import fcntl, os, resource, socket, subprocess, sys"]
    for name, probe in (PROBES | ALLOWED).items():
        body = textwrap.indent(f"{probe.format(**places)}\nprint({name!r}, 'WORKED')", "    ")
        lines.append(f"try:\n{body}\nexcept (OSError, ValueError):\n    print({name!r}, 'REFUSED')")
    return "\n".join([*lines, "print('environment', 'GRADER_SECRET' in os.environ)"])


def printed(course, student):
    cells = json.loads(graded_notebook_of(course, student))["cells"]
    text = cells[-1]["outputs"][0]["text"]
    return dict(line.rsplit(" ", 1) for line in text.splitlines())


def probe(course, lesson, tmp_path, prefix=()):
    home = tmp_path / "home"
    home.mkdir()
    for file in (home / "diary.txt", home / "spare.txt", course.root / ".git" / "packed"):
        file.parent.mkdir(exist_ok=True)
        file.write_text("private")
    abstract = f"linreg-test-{os.getpid()}"
    with socket.create_server(("127.0.0.1", 0)) as server, socket.socket(socket.AF_UNIX) as local:
        local.bind(f"\0{abstract}")
        local.listen()
        places = {"root": course.root, "home": home, "package": autograder.hidden.__file__}
        source = probing_cell(**places, port=server.getsockname()[1], abstract=abstract)
        hand_in_files(course, "prober", {"tiny.ipynb": add(solved(lesson), source)})
        hand_in_files(course, "other", {"tiny.ipynb": lesson.released})
        environment = os.environ | {"GRADER_SECRET": "private"}
        subprocess.run([*prefix, "linreg-course", "grade"], env=environment, check=True)
    assert marks_of(course, "prober").score == FULL
    return printed(course, "prober")


@pytest.mark.parametrize("prefix", [[], AS_ORDINARY_USER], ids=["this user", "ordinary user"])
def test_confined_code_reaches_nothing(course, lesson, tmp_path, prefix):
    if prefix and os.geteuid():
        pytest.skip("this user is an ordinary one")
    expected = dict.fromkeys(PROBES, "REFUSED") | dict.fromkeys(ALLOWED, "WORKED")
    assert probe(course, lesson, tmp_path, prefix) == expected | {"environment": "False"}


def test_the_same_probes_work_unconfined(course, lesson, tmp_path):
    configure(course.root, "c.Grading.confine = False")
    found = probe(course, lesson, tmp_path)
    # Unconfined code gets a copy of the data, and still none of the instructor's variables.
    others = {"environment": "False", "source through data": "REFUSED"}
    assert found == dict.fromkeys(PROBES | ALLOWED, "WORKED") | others


def test_limits_hold_and_nothing_is_left_for_the_next_student(course, lesson, cli):
    configure(course.root, "c.Grading.workers = 1")
    cells = {
        "1-disk": "for i in range(10**6):\n    open(f'f{i}', 'wb').write(bytes(2**20))",
        "2-nested": "import os\nwhile True:\n    os.mkdir('d', 0o300)\n    os.chdir('d')",
        "3-threads": "import threading, time\nthreading.stack_size(2**16)\nwhile True:\n"
        "    threading.Thread(target=time.sleep, args=[99]).start()",
        "4-leaver": "open('message', 'w').write('hi')\nnp.secret = 1",
        "5-next": "import os, random\n"
        "print('left', os.listdir() != ['data'] or hasattr(np, 'secret'))\n"
        "print('random', random.random() + np.random.rand())",
    }
    cells["6-again"] = cells["5-next"]
    for student, source in cells.items():
        hand_in_files(course, student, {"tiny.ipynb": add(solved(lesson), source)})
    cli("grade")
    assert [marks_of(course, student).score for student in cells] == [FULL] * len(cells)
    assert "too much to disk" in record_of(course, "1-disk").notes[0]
    assert "too much to disk" in record_of(course, "2-nested").notes[0]
    assert "thread" in graded_notebook_of(course, "3-threads").rpartition("outputs")[2]
    assert printed(course, "5-next")["left"] == "False"
    assert printed(course, "5-next") == printed(course, "6-again")


def test_grading_stops_where_the_machine_cannot_confine(course, lesson, cli, monkeypatch):
    monkeypatch.setattr(launchers, "obstacle_to_confinement", lambda: "it does not run Linux")
    hand_in_files(course, "a", {"tiny.ipynb": solved(lesson)})
    message = cli("grade", status=1)
    assert "WSL 2" in message
    assert "c.Grading.confine = False" in message
    assert record_of(course, "a") is None


def test_a_kernel_version_that_landlock_cannot_parse_is_no_traceback(monkeypatch):
    import landlock.plumbing

    monkeypatch.setattr(platform, "release", lambda: "6.1.85+")
    # This is what the library calls once it has found that Landlock is missing.
    explaining = landlock.plumbing.find_generic_reason_from_platform
    monkeypatch.setattr(landlock, "landlock_abi_version", explaining)
    assert "does not offer Landlock" in launchers.obstacle_to_confinement()


def test_grading_stops_where_confined_code_cannot_read_the_data(course, lesson, cli, tmp_path):
    (tmp_path / "elsewhere.csv").write_text("1,2")
    (course.root / "data" / "linked.csv").symlink_to(tmp_path / "elsewhere.csv")
    hand_in_files(course, "a", {"tiny.ipynb": solved(lesson)})
    assert "cannot read data/" in cli("grade", status=1)
    assert record_of(course, "a") is None


def test_an_installed_copy_is_closed_while_its_neighbours_are_open(tmp_path):
    from autograder.grade.run.confinement import _around, _instructor_packages

    packages = tmp_path / "lib" / "python3.11" / "site-packages"
    for name in ("autograder", "numpy"):
        (packages / name).mkdir(parents=True)
    (tmp_path / "lib" / "python3.1").symlink_to("python3.11")  # as conda has
    secrets = {path.resolve() for path in _instructor_packages([tmp_path / "lib"])}
    rules = dict(_around(tmp_path / "lib", secrets, "read"))
    assert [path for path, access in rules.items() if access == "read"] == [packages / "numpy"]
