"""The kernel's limits on a student's process: Landlock for files, seccomp for everything else."""

import ctypes
import errno
import os
import resource
import signal
import site
import sys
import sysconfig
import tempfile
from collections.abc import Iterator
from pathlib import Path

import pyseccomp as seccomp
from landlock import FSAccess, Ruleset

import autograder
import linreg
from autograder.grade.run import limits

SYSTEM = ["/lib", "/lib64", "/usr/lib", "/usr/lib64", "/usr/share/fonts", "/usr/share/zoneinfo"]
# No sockets, new processes, signals, tracing, or changes to owners, modes and limits.
SYSTEM_CALLS = """
    read readv pread64 write writev pwrite64 lseek close dup dup2 dup3 fsync fdatasync ftruncate
    stat lstat fstat newfstatat statx access faccessat faccessat2 readlink readlinkat
    getdents getdents64 getcwd chdir mkdir mkdirat rmdir unlink unlinkat rename renameat renameat2
    brk mmap munmap mremap mprotect futex rseq set_robust_list membarrier sched_yield
    rt_sigaction rt_sigprocmask rt_sigreturn sigaltstack restart_syscall alarm setitimer
    clock_gettime clock_getres gettimeofday time times nanosleep clock_nanosleep pause
    poll ppoll select pselect6 getrandom getrusage getrlimit sysinfo uname sched_getaffinity getcpu
    getpid getppid gettid getuid geteuid getgid getegid exit exit_group
"""
CLONE_THREAD = 0x10000
FIRST_PRIVILEGED_ADVICE = 100  # madvise: MADV_HWPOISON
# Duplicating, flags and the locks that SQLite takes. F_SETOWN could signal the grader.
PLAIN_FCNTL = (0, 1, 2, 3, 4, 5, 6, 7, 1030)
PR_SET_PDEATHSIG, PR_SET_SECCOMP, SECCOMP_MODE_FILTER = 1, 22, 2
INSTRUCTION_BYTES = 8

_prctl = ctypes.CDLL(None, use_errno=True).prctl


class _Program(ctypes.Structure):
    """The kernel's `sock_fprog`."""

    _fields_ = (("length", ctypes.c_ushort), ("instructions", ctypes.c_char_p))


class Confinement:
    """Prepared once, and entered by each forked process."""

    def __init__(self, scratch: Path, shared: list[Path], secret: list[Path], memory: int) -> None:
        self._memory = memory
        self._calls = _compiled(_system_call_filter())
        self._files = Ruleset()
        reading = FSAccess.READ_FILE | FSAccess.READ_DIR
        libraries = _libraries()
        secrets = {path.resolve() for path in (*secret, *_instructor_packages(libraries))}
        for root in {path.resolve() for path in (*libraries, *shared) if path.exists()}:
            for path, access in _around(root, secrets, reading):
                self._files.allow(path, rules=access)
        self._files.allow("/dev/urandom", rules=FSAccess.READ_FILE)
        self._files.allow(os.devnull, rules=FSAccess.all_file() & ~FSAccess.EXECUTE)
        self._files.allow(scratch, rules=FSAccess.all() & ~FSAccess.EXECUTE)

    def enter(self, keep: int) -> None:
        """Confine this process for good, closing every file descriptor above 2 but `keep`."""
        _prctl(PR_SET_PDEATHSIG, signal.SIGKILL)
        # The grader watches the memory in use. This stops a request for far more at once.
        megabytes = self._memory + limits.THREADS * limits.STACK_MEGABYTES
        memory = _address_space() + megabytes * 2**20
        self._files.apply()
        os.closerange(3, keep)
        os.closerange(keep + 1, 2**20)
        for kind, most in [
            (resource.RLIMIT_AS, memory),
            (resource.RLIMIT_FSIZE, limits.FILE_MEGABYTES * 2**20),
            (resource.RLIMIT_NOFILE, limits.OPEN_FILES),
            (resource.RLIMIT_CORE, 0),
        ]:
            resource.setrlimit(kind, (most, most))
        if _prctl(PR_SET_SECCOMP, ctypes.c_ulong(SECCOMP_MODE_FILTER), ctypes.byref(self._calls)):
            raise OSError(ctypes.get_errno(), "seccomp refused the filter")


def _address_space() -> int:
    """This process's size in bytes. Read from /proc, since psutil is slow just after a fork."""
    return int(Path("/proc/self/statm").read_bytes().split()[0]) * resource.getpagesize()


def _compiled(calls: seccomp.SyscallFilter) -> _Program:
    """Compile the filter once, since libseccomp would do so in every process that loads it."""
    with tempfile.TemporaryFile() as file:
        calls.export_bpf(file)
        file.seek(0)
        code = file.read()
    return _Program(len(code) // INSTRUCTION_BYTES, code)


def _libraries() -> list[Path]:
    python = [sysconfig.get_path("stdlib"), *site.getsitepackages()]
    python += [str(Path(prefix, "lib")) for prefix in (sys.prefix, sys.base_prefix)]
    # With `pip install --user`, or system packages in a virtual environment, they lie elsewhere.
    python += [entry for entry in sys.path if Path(entry).name.endswith("-packages")]
    return [*map(Path, SYSTEM + python), Path(linreg.__file__).parent]


def _instructor_packages(libraries: list[Path]) -> Iterator[Path]:
    """Every installed copy of this package, since each holds the solutions."""
    yield Path(autograder.__file__).parent
    for library in libraries:
        yield from library.glob("autograder")
        yield from library.glob("python*/*-packages/autograder")


def _around(path: Path, secrets: set[Path], access: FSAccess) -> Iterator[tuple[Path, FSAccess]]:
    """Rules that open all of `path` but the secrets within it. Landlock can only allow."""
    if path in secrets or not path.exists():
        return
    if not any(secret.is_relative_to(path) for secret in secrets):
        yield path, access if path.is_dir() else FSAccess.READ_FILE
        return
    if path.name.endswith("-packages"):
        yield path, FSAccess.READ_DIR  # imports list this folder
    for child in path.iterdir():
        if not child.is_symlink():  # what a link points to has a rule of its own, or is closed
            yield from _around(child, secrets, access)


def _system_call_filter() -> seccomp.SyscallFilter:
    calls = seccomp.SyscallFilter(seccomp.ERRNO(errno.EPERM))

    def allow(name: str, *conditions: seccomp.Arg) -> None:
        calls.add_rule(seccomp.ALLOW, name, *conditions)

    for name in SYSTEM_CALLS.split():
        allow(name)
    # Before Linux 6.2, Landlock lets O_RDONLY | O_TRUNC empty a file that is only readable.
    for name, flags in (("open", 1), ("openat", 2)):
        allow(name, seccomp.Arg(flags, seccomp.MASKED_EQ, os.O_TRUNC, 0))
        for mode in (os.O_WRONLY, os.O_RDWR):
            allow(name, seccomp.Arg(flags, seccomp.MASKED_EQ, os.O_ACCMODE, mode))
    for command in PLAIN_FCNTL:
        allow("fcntl", seccomp.Arg(1, seccomp.EQ, command))
    allow("clone", seccomp.Arg(0, seccomp.MASKED_EQ, CLONE_THREAD, CLONE_THREAD))
    allow("madvise", seccomp.Arg(2, seccomp.LT, FIRST_PRIVILEGED_ADVICE))
    allow("prlimit64", seccomp.Arg(2, seccomp.EQ, 0))  # reading a limit
    # The errors after which the C library and Python carry on another way.
    calls.add_rule(seccomp.ERRNO(errno.ENOSYS), "clone3")
    calls.add_rule(seccomp.ERRNO(errno.ENOTTY), "ioctl")
    return calls
