from argparse import ArgumentParser
from typing import Any

from django.core.management import CommandError

from experiments.management.base import LabCommand, lab_owner
from mipt_site.accounts.forms import InvitationForm
from mipt_site.accounts.links import lab_address
from mipt_site.accounts.members import invite


class Command(LabCommand):
    help = "Print a link by which one person can join the lab, within 7 days."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("label", nargs="?", default="", help="whom it is for, as a reminder")
        parser.add_argument("--administrator", action="store_true", help="invite as one")

    def handle(self, **options: Any) -> None:
        form = InvitationForm(options)
        if not form.is_valid():
            raise CommandError(f"label: {form.errors['label'][0]}")
        self.stdout.write(lab_address() + invite(lab_owner(), **form.cleaned_data))
