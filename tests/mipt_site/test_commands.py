import re
import signal

import pytest
from django.core.management import CommandError, call_command

from tests.conftest import ROOT
from tests.support.faults import OWN_KERNELS, PACED_MAP
from tests.support.lab import wait_for
from tests.support.samples import SMALL_MAP, words


def test_results_do_not_depend_on_the_number_of_workers(lab):
    setting = ["phase-map", *words(SMALL_MAP | {"problems": 12}), "--fresh", "--workers"]
    one, two = lab.results(*setting, 1), lab.results(*setting, 2)
    assert one == two
    assert {row["problems"] for row in one} == {"12"}


def test_an_interrupted_run_is_listed_as_cancelled_and_can_be_resumed(lab):
    (lab.home / "bag_kernels.py").write_text(OWN_KERNELS)
    (lab.home / "slow").touch()
    command = lab.start("run", "phase-map", "--workers", 1, *words(PACED_MAP))
    wait_for(command.children)
    command.send_signal(signal.SIGINT)
    assert command.wait(30) == 1
    assert "`mipt resume 1` finishes it" in lab.log.read_text()
    assert "cancelled" in lab.mipt("runs").stdout
    (lab.home / "slow").unlink()
    assert re.search(r"\n8 +100 +200 ", lab.mipt("resume", 1).stdout)
    assert "had already ended" in lab.mipt("cancel", 1, check=False).stderr


def test_the_own_kernel_of_the_docs_can_be_swept(lab):
    source = re.search(r"(?s)```python\n(.*?)```", (ROOT / "docs" / "phase-maps.md").read_text())[1]
    assert len(source.splitlines()) <= 10
    (lab.home / "bag_kernels.py").write_text(source)
    setting = SMALL_MAP | {"bag_kernel": "mean,power", "power.p": "1,8", "cost": 100}
    rows = lab.results("phase-map", *words(setting))

    def errors(kernel, power):
        return [
            row["error"] for row in rows if (row["bag_kernel"], row["power.p"]) == (kernel, power)
        ]

    assert errors("power", "1") == errors("mean", "1") != errors("power", "8")
    (lab.home / "bag_kernels.py").write_text(source + "\nundefined_name\n")
    refusal = lab.mipt("run", "phase-map", check=False).stderr
    assert re.fullmatch(r"mipt: .*bag_kernels.py, line \d+: NameError.*\n", refusal)


@pytest.mark.django_db
@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["near_miss=40"], "near_miss: nm > m"),
        (["sigma"], "not of the form name=value"),
        (["sigma=1", "sigma=2"], "given twice"),
        (["--preset", "papers"], "there are first-look, paper"),
        (["--csv", "/no/such/folder/map.csv"], "cannot write"),
    ],
)
def test_a_bad_command_is_refused_before_any_work(arguments, message):
    with pytest.raises(CommandError, match=message):
        call_command("run", "phase-map", *arguments)
