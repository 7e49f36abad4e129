"""The lab's folder, which holds its database, secret key and downloads."""

import os
import secrets
from pathlib import Path

import platformdirs
import psutil
from django.core.exceptions import ImproperlyConfigured
from filelock import FileLock

# SQLite's write-ahead log needs memory that all its users share.
NETWORK_FILE_SYSTEMS = {
    *("nfs", "nfs4", "cifs", "smb3", "smbfs", "afs", "afpfs", "webdav", "9p", "drvfs"),
    *("lustre", "gpfs", "beegfs", "ceph", "fuse.sshfs", "fuse.glusterfs", "fuse.rclone"),
}


def open_home() -> tuple[Path, str]:
    """The folder and the secret key, both made on first use and readable by their owner alone."""
    given = os.environ.get("MIPT_HOME")
    home = Path(given).expanduser().resolve() if given else platformdirs.user_data_path("mipt-lab")
    key = home / "secret_key"
    try:
        home.mkdir(mode=0o700, parents=True, exist_ok=True)
        if not key.exists():
            home.chmod(0o700)
            with FileLock(home / "setup.lock"):
                if not key.exists():
                    draft = key.with_suffix(".new")
                    draft.touch(mode=0o600)
                    draft.write_text(secrets.token_urlsafe(50))
                    draft.replace(key)
        return home, key.read_text()
    except OSError as error:
        raise ImproperlyConfigured(
            f"cannot use {home} as the lab's folder ({error.strerror}); set MIPT_HOME to another."
        ) from error


def refuse_network_folder(folder: Path) -> None:
    mounts = [m for m in psutil.disk_partitions(all=True) if folder.is_relative_to(m.mountpoint)]
    # Of two mounts on one point, the later one is in force.
    innermost = max(reversed(mounts), key=lambda mount: len(mount.mountpoint), default=None)
    if innermost and innermost.fstype in NETWORK_FILE_SYSTEMS:
        raise ImproperlyConfigured(
            f"{folder} is on a network file system ({innermost.fstype}), where SQLite is not safe; "
            "set MIPT_HOME to a local folder, or MIPT_DATABASE_URL to PostgreSQL."
        )
