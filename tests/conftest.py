import os
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parent.parent


@pytest.fixture(scope="session")
def data_folder():
    """Outside data, laid out as docs/development.md says."""
    folder = Path(os.environ.get("MIPT_MIRROR", ROOT.parent / "shared" / "data")).resolve()
    if not (folder / "mutagenesis").is_dir():
        pytest.skip("outside data is missing: point MIPT_MIRROR at it")
    return folder
