from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from django.core.management import CommandError

from experiments.fingerprint import fingerprint
from experiments.lifecycle.control import resume
from experiments.management.base import LabCommand, find_run
from experiments.management.foreground import add_work_options, check_csv_path, work_and_report
from experiments.models import Run


class Command(LabCommand):
    help = "Finish a run here, and print its summary. Work that was done is kept."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("number", type=int, metavar="RUN")
        add_work_options(parser)

    def handle(self, *, number: int, workers: int, csv: Path | None, **_: Any) -> None:
        check_csv_path(csv)
        run = find_run(number)
        if run.state != Run.State.DONE and run.fingerprint != fingerprint():
            raise CommandError(f"Run {number} started with other code; its page offers a rerun.")
        resume(run)
        work_and_report(run, workers, csv, self.stdout)
