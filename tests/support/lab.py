"""A whole lab in processes of its own, driven as a user drives it."""

import csv
import os
import re
import signal
import socket
import subprocess
import sys
import time
from contextlib import suppress
from pathlib import Path

import psutil

import mipt_site

LEASE_SECONDS = 3.0
MIPT = [sys.executable, "-P", "-m", "mipt_site"]
IMPORT_PATH = os.pathsep.join(
    str(root) for root in (Path(mipt_site.__file__).parents[1], Path(__file__).parents[2])
)


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as server:
        return server.getsockname()[1]


def wait_for(condition, seconds=120, what="a condition", pause=0.05):
    deadline = time.monotonic() + seconds
    while not (value := condition()):
        if time.monotonic() > deadline:
            raise TimeoutError(f"gave up waiting for {what}")
        time.sleep(pause)
    return value


def is_alive(process):
    with suppress(psutil.NoSuchProcess):
        return process.is_running() and process.status() != psutil.STATUS_ZOMBIE
    return False


class Lab:
    def __init__(self, home, **variables):
        self.home = Path(home)
        self.home.mkdir(exist_ok=True)
        self.port = free_port()
        self.url = f"http://127.0.0.1:{self.port}"
        self.log = self.home / "output.log"
        self.started = []
        self.environment = {
            **{name: value for name, value in os.environ.items() if not name.startswith("MIPT_")},
            "MIPT_HOME": str(home),
            "DJANGO_SETTINGS_MODULE": "tests.support.lab_settings",
            "PYTHONPATH": IMPORT_PATH,
            **{name: str(value) for name, value in variables.items()},
        }

    def __enter__(self):
        return self

    def __exit__(self, failed, *_):
        for process in self.started:
            self.kill(process)
        if failed and self.log.exists():
            print(self.log.read_text())

    def mipt(self, *arguments, check=True, **options):
        done = subprocess.run(
            [*MIPT, *map(str, arguments)],
            env=self.environment,
            capture_output=True,
            text=True,
            timeout=300,
            **options,
        )
        assert not (check and done.returncode), done.stderr
        return done

    def results(self, *arguments):
        """The CSV rows of `mipt run`."""
        self.mipt("run", *arguments, "--csv", self.home / "results.csv")
        with (self.home / "results.csv").open(newline="", encoding="utf-8") as file:
            return list(csv.DictReader(file))

    def start(self, *arguments):
        with self.log.open("a") as log:
            command = [*MIPT, *map(str, arguments)]
            process = psutil.Popen(command, env=self.environment, stdout=log, stderr=log)
        self.started.append(process)
        return process

    def up(self, workers=1):
        """Returns the sign-in link that `mipt up` printed, if any."""
        self.log.touch()
        before = len(self.log.read_text())
        self.launcher = self.start("up", "--port", self.port, "--workers", workers)

        def announcement():
            text = self.log.read_text()[before:]
            assert self.launcher.poll() is None, text
            return re.search(r"(?s)MIPT Lab is up.*`mipt link`", text)

        link = re.search(r"http\S+token=\S+", wait_for(announcement, what="mipt up")[0])
        return link and link[0]

    def link(self, *username):
        return self.mipt("link", *username).stdout.strip()

    def child(self, command):
        """The main process of `up`'s "web" or "worker"."""

        def find():
            with suppress(psutil.Error):
                return next((p for p in self.launcher.children() if command in p.cmdline()), None)

        return wait_for(find, what=f"the {command} process")

    @staticmethod
    def family(process):
        with suppress(psutil.NoSuchProcess):
            return [process, *process.children(recursive=True)]
        return []

    def signal(self, process, number):
        """To a process and all its descendants."""
        for member in self.family(process):
            with suppress(psutil.NoSuchProcess):
                member.send_signal(number)

    def kill(self, process):
        family = self.family(process)
        self.signal(process, signal.SIGKILL)
        wait_for(lambda: not any(map(is_alive, family)), what="killed processes to end")
