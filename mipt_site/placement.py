"""On AMD's Zen 5, numpy's exp2 is three times slower at one load address in four.

Forked processes inherit the address, so a worker would be slow for life. The results are the same.
"""

import os
import sys
from functools import partial
from timeit import repeat

import numpy as np

from kernels.bags.instance_kernels import POWER

TRIES_VARIABLE, MOST_TRIES = "MIPT_PLACEMENT_TRIES", 4


def restart_if_badly_placed() -> None:
    """Replaces the process, so it must come before anything that the command does."""
    tries = int(os.environ.pop(TRIES_VARIABLE, 1))
    if POWER is np.exp2 and tries < MOST_TRIES and _seconds(np.exp2) > 1.3 * _seconds(np.exp):
        os.execve(sys.executable, sys.orig_argv, {**os.environ, TRIES_VARIABLE: str(tries + 1)})


def _seconds(function: np.ufunc) -> float:
    return min(repeat(partial(function, np.ones(16_384, np.float32)), number=2, repeat=10))
