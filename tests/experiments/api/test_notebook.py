import os
import subprocess
import sys

from tests.support.docs import code_blocks
from tests.support.people import BAG_TABLE
from tests.support.visitor import Visitor, take_token


def test_the_docs_examples_run_against_a_live_lab(live_lab, tmp_path):
    launching, uploading = code_blocks("api.md", "python")
    assert len(launching.splitlines()) <= 10
    (tmp_path / "bags.csv").write_bytes(BAG_TABLE)
    token = take_token(Visitor(live_lab, live_lab.link()).session, live_lab.url)
    printed = subprocess.check_output(
        [sys.executable, "-c", launching + uploading],
        env=os.environ | {"LAB": live_lab.url, "MIPT_TOKEN": token, "no_proxy": "127.0.0.1"},
        cwd=tmp_path,
        text=True,
        timeout=300,
    )
    *cells, dataset = (line.split() for line in printed.splitlines())
    # Far from the diagonal n = n′, the mean kernel separates the classes.
    assert {(cell[0], cell[2]) for cell in cells if cell[0] != "50"} == {("0", "1"), ("100", "1")}
    assert len(cells) == 6
    assert dataset[1:] == ["ready", "12"]
