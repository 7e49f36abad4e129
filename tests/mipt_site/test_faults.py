import psycopg

from tests.support.faults import OWN_KERNELS, PACED_MAP, Ordeal
from tests.support.lab import Lab, wait_for
from tests.support.samples import SMALL_MAP, words
from tests.support.services import Postgres
from tests.support.visitor import Visitor


def survive_every_fault(ordeal):
    ordeal.begin()
    for fault in ordeal.faults:
        print(fault.__name__)
        ordeal.inject(fault)
    disturbed, undisturbed = ordeal.conclude()
    assert disturbed == undisturbed
    assert {row["problems"] for row in disturbed} == {"200"}
    assert ordeal.query("SELECT id FROM experiments_workunit WHERE state <> 'done'") == []
    assert ordeal.query("SELECT id FROM experiments_workunit WHERE attempts > 1")


def test_every_fault_on_sqlite_and_the_file_system_broker(lab):
    survive_every_fault(Ordeal(lab))


def test_every_fault_on_postgresql_and_redis(lab, redis_server):
    with Postgres() as postgres:
        survive_every_fault(Ordeal(lab, postgres, redis_server))


def test_a_hopeless_unit_fails_its_own_run_and_the_others_go_on(lab):
    (lab.home / "bag_kernels.py").write_text(OWN_KERNELS)
    lab.environment["TEST_UNIT_TIME_LIMIT"] = "3"
    visitor = Visitor(lab, lab.up(workers=2))
    one_cell = SMALL_MAP | {"relevant_pos": "8", "relevant_neg": "8", "problems": "1"}
    reasons = {"crashing": "ended the process", "hanging": "time limit", "hoarding": "more memory"}
    runs = {name: visitor.launch(one_cell | {"bag_kernel": name}) for name in reasons}
    assert len(visitor.results(visitor.launch(one_cell))) == 2
    for name, reason in reasons.items():
        assert reason in visitor.wait(runs[name], "failed", "done")


def test_workers_that_share_only_postgresql_and_redis(tmp_path, postgres, redis_server):
    shared = {"MIPT_DATABASE_URL": postgres.new_database(), "MIPT_REDIS_URL": redis_server.url}
    with (
        Lab(tmp_path / "server", **shared) as server,
        Lab(tmp_path / "helper", **shared) as helper,
        Lab(tmp_path / "stranger", **shared) as stranger,
    ):
        for lab in (server, helper, stranger):
            edit = "# other code" if lab is stranger else ""
            (lab.home / "bag_kernels.py").write_text(OWN_KERNELS + edit)
            (lab.home / "slow").touch()
        visitor = Visitor(server, server.up(workers=0))
        run = visitor.launch(PACED_MAP | {"problems": "60"})
        assert "No worker is running" in visitor.status(run)
        outsider = stranger.start("worker", "--workers", 1)
        wait_for(lambda: "Rerun it" in visitor.status(run))
        workers = [lab.start("worker", "--workers", 1) for lab in (server, helper)]

        def working():
            with psycopg.connect(shared["MIPT_DATABASE_URL"]) as database:
                names = database.execute(
                    "SELECT worker FROM experiments_workunit WHERE seconds > 0"
                )
                return {int(name.split(":")[-2]) for (name,) in names}

        wait_for(lambda: len(working()) == 2)
        for lab in (server, helper):
            (lab.home / "slow").unlink()
        results = visitor.results(run)
        assert working() == {worker.pid for worker in workers}
        assert outsider.poll() is None
        alone = words(PACED_MAP | {"problems": "60"})
        for worker in workers:
            server.kill(worker)
        assert results == server.results("phase-map", *alone, "--fresh", "--workers", 1)
