from argparse import SUPPRESS, ArgumentParser
from typing import Any

from django.core.management import BaseCommand

from mipt_site.supervisor import die_with_supervisor
from mipt_site.webserver import WebServer


class Command(BaseCommand):
    help = "The web server that `mipt up` starts."
    requires_system_checks = []

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("socket", type=int, help="the descriptor of a listening socket")
        parser.add_argument("--supervised", action="store_true", help=SUPPRESS)

    def handle(self, *, socket: int, supervised: bool, **_: Any) -> None:
        if supervised:
            die_with_supervisor()
        WebServer(socket).run()
