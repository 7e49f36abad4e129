from argparse import ArgumentParser
from typing import Any

from experiments.management.base import LabCommand, lab_owner
from mipt_site.accounts.links import lab_address
from mipt_site.accounts.members import reset_password
from mipt_site.management.commands.link import find_member


class Command(LabCommand):
    help = "Sign a member out, void their password, and print a link to choose a new one in a day."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("username")

    def handle(self, *, username: str, **_: Any) -> None:
        owner = lab_owner()
        self.stdout.write(lab_address() + reset_password(find_member(username), owner))
