import signal
import stat

import psutil
import pytest
import requests

from tests.support.lab import Lab, is_alive, wait_for
from tests.support.samples import SMALL_MAP
from tests.support.visitor import Visitor


def test_up_is_private_restarts_its_children_and_leaves_nothing(lab, live_lab):
    link = lab.up()
    visitor = Visitor(lab, link)
    assert requests.get(link).status_code == 403
    assert stat.S_IMODE(lab.home.stat().st_mode) == 0o700
    assert stat.S_IMODE((lab.home / "secret_key").stat().st_mode) == 0o600
    listening = [one for one in lab.launcher.net_connections() if one.status == psutil.CONN_LISTEN]
    assert [one.laddr.ip for one in listening] == ["127.0.0.1"]
    assert "default-src 'self'" in visitor.get("/").headers["Content-Security-Policy"]
    assert visitor.get("/admin/").url.endswith("/admin/")
    assert visitor.session.post(f"{lab.url}/launch/phase-map/", SMALL_MAP).status_code == 403
    other = Visitor(live_lab, live_lab.link())
    assert not set(visitor.session.cookies.keys()) & set(other.session.cookies.keys())

    # As through `ssh -L 9999:...`, where the browser sees another port.
    tunnel = {"Host": "localhost:9999", "Origin": "http://localhost:9999"}
    tunnel["Cookie"] = "; ".join(
        f"{name}={value}" for name, value in visitor.session.cookies.items()
    )
    visitor.session.headers.update(tunnel)
    web = lab.child("web")
    web.kill()
    wait_for(lambda: lab.child("web") != web)
    run = visitor.launch(SMALL_MAP)
    assert run == "/runs/1/"
    assert len(visitor.results(run)) == 24
    assert lab.child("worker").nice() > lab.launcher.nice()

    family = lab.family(lab.launcher)
    lab.launcher.send_signal(signal.SIGINT)
    assert lab.launcher.wait(30) == 0
    wait_for(lambda: not any(map(is_alive, family)), 5)
    assert "Traceback" not in lab.log.read_text()


def test_children_end_with_a_killed_launcher(lab):
    Visitor(lab, lab.up())
    wait_for(lab.child("worker").children)
    family = lab.family(lab.launcher)
    lab.launcher.kill()
    assert wait_for(lambda: not any(map(is_alive, family)), 10)


@pytest.mark.parametrize(
    ("variables", "options", "message"),
    [
        ({}, ["--port", "{port}"], "Cannot listen on port"),
        ({}, ["--host", "0.0.0.0"], "needs MIPT_URL"),
        ({"MIPT_HOME": "{home}"}, [], "is already up"),
        ({"MIPT_HOME": "{home}/secret_key/below"}, [], "set MIPT_HOME to another"),
        ({"MIPT_URL": "lab.example.org"}, [], "MIPT_URL must look like"),
    ],
)
def test_a_lab_that_cannot_start_says_why_in_one_line(
    tmp_path, live_lab, variables, options, message
):
    facts = {"home": live_lab.home, "port": live_lab.port}
    lab = Lab(tmp_path, **{name: value.format(**facts) for name, value in variables.items()})
    done = lab.mipt("up", *(option.format(**facts) for option in options), check=False)
    assert done.returncode == 1
    [line] = done.stderr.splitlines()
    assert message in line
