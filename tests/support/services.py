"""Redis and PostgreSQL servers of the tests' own, on loopback."""

import os
import shutil
import signal
import socket
import subprocess
import tempfile
import uuid
from contextlib import suppress
from pathlib import Path

import psycopg
import pytest

from tests.support.lab import free_port, wait_for


def find_program(*names):
    debian = sorted(Path("/usr/lib/postgresql").glob("*/bin"), reverse=True)
    path = os.pathsep.join([os.environ["PATH"], *map(str, debian)])
    for name in names:
        if found := shutil.which(name, path=path):
            return found
    pytest.skip(f"{names[0]} is not installed")


class Server:
    def __init__(self):
        self.port = free_port()
        self.folder = Path(tempfile.mkdtemp(prefix="mipt-server-"))
        self.process = None

    def __enter__(self):
        self.start()
        return self

    def __exit__(self, *_):
        self.stop()
        shutil.rmtree(self.folder)

    def stop(self):
        if self.process.poll() is None:
            self.process.send_signal(self.STOP)
            self.process.wait()


class Redis(Server):
    STOP = signal.SIGKILL

    @property
    def url(self):
        return f"redis://127.0.0.1:{self.port}/0"

    def start(self):
        options = ["--bind", "127.0.0.1", "--port", str(self.port), "--save", ""]
        self.process = subprocess.Popen(
            [find_program("redis-server"), *options], cwd=self.folder, stdout=subprocess.DEVNULL
        )
        wait_for(self._answers, what="Redis")

    def _answers(self):
        with suppress(OSError), socket.create_connection(("127.0.0.1", self.port)):
            return True


class Postgres(Server):
    # PostgreSQL's "immediate" shutdown: it recovers from its log at the next start.
    STOP = signal.SIGQUIT

    def __init__(self, durable=False):
        initdb = find_program("initdb")
        super().__init__()
        self.durable = durable
        # It refuses to run as root.
        self.account = {"user": "nobody"} if os.geteuid() == 0 else {}
        if self.account:
            shutil.chown(self.folder, **self.account)
        options = ["--auth=trust", "--username=mipt", "--no-sync", "--encoding=UTF8", "--no-locale"]
        self._run(initdb, *options).wait()

    def _run(self, *command):
        return subprocess.Popen(
            [*command, "-D", self.folder / "data"],
            cwd=self.folder,
            stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
            **self.account,
        )

    def url(self, database="postgres"):
        return f"postgresql://mipt@127.0.0.1:{self.port}/{database}"

    def start(self):
        options = ["-h", "127.0.0.1", "-p", str(self.port), "-k", self.folder]
        options += [] if self.durable else ["-F"]
        self.process = self._run(find_program("postgres"), *options)
        wait_for(self._answers, what="PostgreSQL")

    def _answers(self):
        with suppress(psycopg.OperationalError), psycopg.connect(self.url()):
            return True

    def new_database(self):
        name = f"lab_{uuid.uuid4().hex}"
        with psycopg.connect(self.url(), autocommit=True) as connection:
            connection.execute(f"CREATE DATABASE {name}")
        return self.url(name)
