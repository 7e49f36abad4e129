"""Stores a small lab of generated data, and what it shows, for later versions to open.

python -m tests.stored.make VERSION
"""

import gzip
import hashlib
import io
import json
import re
import sys
import tempfile
from pathlib import Path

import numpy as np

from tests.support.lab import Lab
from tests.support.samples import SMALL_MAP, write_bags, write_molecules
from tests.support.visitor import Visitor

FOLDER = Path(__file__).parent
FORGET_HOST = "from experiments.models import WorkUnit; WorkUnit.objects.update(worker='worker')"


def fill(lab):
    """Returns the paths of the runs."""
    lab.mipt("import", write_molecules(lab.home / "molecules.csv"), "--name", "molecules")
    visitor, runs = Visitor(lab, lab.up()), []
    upload = {"files": ("bags.csv", write_bags(lab.home / "bags.csv").read_bytes())}
    visitor.post("/datasets/upload/", {"name": "bags"}, files=upload)

    def finished(path, values=()):
        runs.append(visitor.post(path, values))
        assert visitor.wait(runs[-1], "done", "failed").startswith("done")
        return runs[-1]

    phase_map = finished("/launch/phase-map/", SMALL_MAP)
    finished(f"{phase_map}cell/", {"cell": 5})
    study = finished("/launch/graph-study/", {"dataset": "molecules", "folds": 3})
    finished(f"{study}data/0/pairs/0/20/harder/")
    finished("/launch/predict/", {"study": study.split("/")[2], "dataset": "molecules"})
    finished("/launch/bag-study/", {"dataset": "bags", "folds": 3, "lpp_splits": 4})
    return visitor, runs


def shown(visitor, path):
    """A CSV file's text, an NPZ file's digests, or else the numbers that a page computes."""
    response = visitor.get(path)
    assert response.status_code == 200, path
    if path.endswith(".npz"):
        arrays = np.load(io.BytesIO(response.content)).items()
        return {name: hashlib.sha256(array.tobytes()).hexdigest() for name, array in arrays}
    if path.endswith(".csv"):
        return response.text
    return re.findall(r"data-(?:similarity|total)[^>]*>([^<]*)", response.text)


def main(version):
    with tempfile.TemporaryDirectory() as home, Lab(home) as lab:
        visitor, runs = fill(lab)
        paths = ["/", "/runs/", "/datasets/1/", "/datasets/2/"]
        for run in runs:
            paths += [run, f"{run}figures/", f"{run}poll/"]
            paths += sorted(
                set(re.findall(rf"{run}files/[\w-]+\.(?:csv|npz)", visitor.get(run).text))
            )
        for data in (f"{runs[2]}data/0/", f"{runs[4]}data/1/", f"{runs[5]}data/0/"):
            paths += [f"{data}items/3/", f"{data}pairs/3/20/"]
        # These two are worded for readers, and may be worded anew.
        paths = [path for path in paths if not path.endswith(("cells.csv", "panels.csv"))]
        expected = json.dumps({path: shown(visitor, path) for path in paths})
        lab.mipt("shell", "--no-imports", "-c", FORGET_HOST)
        lab.mipt("backup", lab.home / "backup")
        for suffix, content in [
            ("mipt", (lab.home / "backup").read_bytes()),
            ("json", expected.encode()),
        ]:
            with gzip.GzipFile(FOLDER / f"{version}.{suffix}.gz", "xb", mtime=0) as file:
                file.write(content)


if __name__ == "__main__":
    main(*sys.argv[1:])
