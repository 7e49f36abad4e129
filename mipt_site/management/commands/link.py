from argparse import ArgumentParser
from typing import Any

from django.core.management import CommandError

from experiments.management.base import LabCommand, lab_owner
from mipt_site.accounts.links import sign_in_url
from mipt_site.accounts.models import User


class Command(LabCommand):
    help = "Print a sign-in link that works once, for 15 minutes."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("username", nargs="?", help="default: the lab's owner")

    def handle(self, *, username: str | None, **_: Any) -> None:
        self.stdout.write(sign_in_url(find_member(username) if username else lab_owner()))


def find_member(username: str) -> User:
    if member := User.objects.filter(is_active=True, username=username).first():
        return member
    raise CommandError(f"There is no active member named {username}.")
