from argparse import ArgumentParser
from typing import Any

from django.core.management import CommandError

from experiments.lifecycle.control import cancel
from experiments.management.base import LabCommand, find_run


class Command(LabCommand):
    help = "Stop runs. Their finished work is kept."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("runs", nargs="+", type=int, metavar="RUN")

    def handle(self, *, runs: list[int], **_: Any) -> None:
        ended = []
        for run in [find_run(number) for number in runs]:
            if cancel(run):
                self.stdout.write(f"Run {run.pk} is cancelled; `mipt resume {run.pk}` finishes it.")
            else:
                ended.append(f"Run {run.pk} had already ended.")
        if ended:
            raise CommandError(" ".join(ended))
