"""Running a `dicelens` command in a process of its own, to see what it uses. Not for Windows."""

import os
import subprocess
import sys
from collections.abc import Collection
from dataclasses import dataclass

_BYTES_PER_RSS = 1 if sys.platform == "darwin" else 1024


@dataclass(frozen=True, slots=True)
class Usage:
    """A process's CPU time, on all threads, and its peak memory."""

    cpu_s: float
    megabytes: float


def run(*arguments: object, statuses: Collection[int] = (0,)) -> Usage:
    """Start a command and `finish` it."""
    return finish(start(*arguments), statuses)


def start(*arguments: object, stdout: int = subprocess.DEVNULL) -> subprocess.Popen[bytes]:
    """Start a command that prints nothing, unless to a pipe."""
    command = [sys.executable, "-m", "dicelens", *map(str, arguments)]
    return subprocess.Popen(command, stdout=stdout, stderr=subprocess.DEVNULL)


def finish(process: subprocess.Popen[bytes], statuses: Collection[int]) -> Usage:
    """Wait for a command, which must end with one of these exit statuses."""
    _, status, usage = os.wait4(process.pid, 0)
    process.returncode = os.waitstatus_to_exitcode(status)
    if process.returncode not in statuses:
        raise subprocess.CalledProcessError(process.returncode, process.args)
    return Usage(usage.ru_utime + usage.ru_stime, usage.ru_maxrss * _BYTES_PER_RSS / 1e6)
