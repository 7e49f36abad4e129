from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from django.core.management import CommandError

from experiments.fields import parameter_table
from experiments.kinds.base import Kind
from experiments.kinds.parameters import FieldError, InvalidParameters
from experiments.kinds.registry import listed_kinds
from experiments.lifecycle.launch import Proposal, fresh_salt, launch, propose
from experiments.management.base import LabCommand, lab_owner
from experiments.management.foreground import add_work_options, check_csv_path, work_and_report
from experiments.presets import presets_of


class Command(LabCommand):
    help = "Record a run, work it here, and print its summary. No server is needed."

    def create_parser(self, *args: Any, **kwargs: Any) -> Any:
        parser: Any = super().create_parser(*args, **kwargs)
        # So that name=value may follow an option.
        parser.parse_args = parser.parse_intermixed_args
        return parser

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("kind", choices=list(listed_kinds()))
        parser.add_argument(
            "values",
            nargs="*",
            default=[],
            metavar="name=value",
            help="one item, a list 10,20,25, or an inclusive range 30:100:5",
        )
        parser.add_argument("--preset", metavar="NAME", help="start from this preset's values")
        parser.add_argument("--name", default="", help="a name for the run")
        parser.add_argument("--fresh", action="store_true", help="reuse no stored result")
        parser.add_argument("--list", action="store_true", help="list parameters and presets")
        add_work_options(parser)

    def handle(self, *, csv: Path | None, workers: int, **options: Any) -> None:
        kind = listed_kinds()[options["kind"]]
        presets = {preset.name: preset for preset in presets_of(kind)}
        if options["list"]:
            self.stdout.write(f"{parameter_table(kind).as_text()}\n\nPresets")
            for name, preset in presets.items():
                self.stdout.write(f"  {name:<20}{preset.title}")
            return
        check_csv_path(csv)
        name, values = options["name"], _assignments(options["values"])
        if chosen := options["preset"]:
            if chosen not in presets:
                raise CommandError(f"There is no preset {chosen}; there are {', '.join(presets)}.")
            name = name or ("" if values else presets[chosen].title)
            values = {**presets[chosen].values, **values}
        owner = lab_owner()
        salt = fresh_salt() if options["fresh"] else ""
        run = launch(_propose(kind, values, owner), owner, name=name, salt=salt)
        work_and_report(run, workers, csv, self.stdout)


def _assignments(words: list[str]) -> dict[str, Any]:
    values = {}
    for word in words:
        name, _, value = word.partition("=")
        if not (name and value):
            raise CommandError(f"{word} is not of the form name=value.")
        if name in values:
            raise CommandError(f"{name} is given twice; a list is written {name}=1,2.")
        values[name] = value
    return values


def _propose(kind: Kind, values: dict[str, Any], owner: Any) -> Proposal:
    try:
        return propose(kind, kind.prepare_command(values, owner))
    except FieldError as error:
        raise CommandError(f"{error.parameter}: {error}") from None
    except InvalidParameters as error:
        raise CommandError(str(error)) from None
