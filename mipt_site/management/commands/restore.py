from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from django.core.management import CommandError
from django.db import DatabaseError

from experiments.management.base import LabCommand
from mipt_site.backups import BackupError, restore


class Command(LabCommand):
    help = "Fill a new lab, on SQLite or PostgreSQL, from a file that `mipt backup` wrote."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("file", type=Path)

    def handle(self, *, file: Path, **_: Any) -> None:
        try:
            self.stdout.write(f"Restored {restore(file)}.")
        except BackupError as error:
            raise CommandError(str(error)) from None
        except (DatabaseError, OSError) as error:
            reason = str(error).partition("\n")[0]
            raise CommandError(f"Nothing was restored from {file}: {reason}") from None
