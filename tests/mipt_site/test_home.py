from pathlib import Path
from types import SimpleNamespace

import psutil
import pytest
from django.core.exceptions import ImproperlyConfigured

from mipt_site.home import refuse_network_folder


def test_sqlite_is_refused_on_a_network_file_system_alone(monkeypatch):
    table = [("/", "ext4"), ("/home", "autofs"), ("/home", "nfs4"), ("/home/me/scratch", "xfs")]
    mounts = [SimpleNamespace(mountpoint=point, fstype=kind) for point, kind in table]
    monkeypatch.setattr(psutil, "disk_partitions", lambda all: mounts)
    refuse_network_folder(Path("/home/me/scratch/lab"))
    refuse_network_folder(Path("/homework"))
    with pytest.raises(ImproperlyConfigured, match=r"network file system \(nfs4\)"):
        refuse_network_folder(Path("/home/me/lab"))
