"""A throw-away lab with the product's own settings, for the benchmarks that go through it."""

import os
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress

import psutil

from tests.support.lab import Lab


@contextmanager
def new_lab(**variables: str) -> Iterator[Lab]:
    variables |= {"DJANGO_SETTINGS_MODULE": "mipt_site.settings"}
    if "MIPT_MIRROR" in os.environ:
        variables["MIPT_MIRROR"] = os.environ["MIPT_MIRROR"]
    with tempfile.TemporaryDirectory() as home, Lab(home, **variables) as lab:
        yield lab


def wall_seconds(work: Callable[..., object], *arguments: object) -> float:
    started = time.perf_counter()
    work(*arguments)
    return time.perf_counter() - started


def cpu_seconds(process: psutil.Process) -> float:
    """Of a process and its descendants, living or not."""
    return sum(sum(member.cpu_times()[:4]) for member in Lab.family(process))


def measure_command(lab: Lab, *arguments: object) -> tuple[float, float]:
    """Wall seconds of a `mipt` command, and the most megabytes that one of its processes held."""
    started, peak = time.perf_counter(), 0
    command = lab.start(*arguments)
    while command.poll() is None:
        with suppress(psutil.NoSuchProcess):
            peak = max([peak, *(member.memory_info().rss for member in lab.family(command))])
        time.sleep(0.1)
    if command.returncode:
        raise SystemExit(lab.log.read_text())
    return time.perf_counter() - started, peak / 1e6
