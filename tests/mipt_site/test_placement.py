import subprocess
import sys

from mipt_site.placement import MOST_TRIES

ALWAYS_SLOW = """
import os, sys, numpy as np
from mipt_site import placement
print("started", flush=True)
placement.POWER, placement._seconds = np.exp2, lambda function: 1 + (function is np.exp2)
placement.restart_if_badly_placed()
print(sys.argv[1], placement.TRIES_VARIABLE in os.environ)
"""


def test_a_machine_where_exp2_is_always_slow_still_runs_the_command():
    output = subprocess.check_output([sys.executable, "-c", ALWAYS_SLOW, "a b"], text=True)
    assert output.splitlines() == ["started"] * MOST_TRIES + ["a b False"]
