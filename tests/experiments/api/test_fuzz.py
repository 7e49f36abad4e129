"""schemathesis, seeded, against the API's own schema."""

import pytest
import schemathesis
from django.core import signals
from django.core.wsgi import get_wsgi_application
from django.db import close_old_connections, transaction
from hypothesis import HealthCheck, Phase, given, settings
from hypothesis import strategies as st
from schemathesis.checks import not_a_server_error
from schemathesis.specs.openapi.checks import response_schema_conformance, status_code_conformance

from experiments.datasets.services import upload_dataset
from mipt_site.accounts.api_tokens import make_token
from tests.support.people import BAG_TABLE
from tests.support.runs import finish
from tests.support.samples import SMALL_MAP

EXAMPLES = 25
CHECKS = [not_a_server_error, status_code_conformance, response_schema_conformance]


@pytest.fixture
def application():
    """As Django's test client does, it keeps the test's transaction open between requests."""
    for signal in (signals.request_started, signals.request_finished):
        signal.disconnect(close_old_connections)
    yield get_wsgi_application()
    for signal in (signals.request_started, signals.request_finished):
        signal.connect(close_old_connections)


@pytest.mark.django_db
@pytest.mark.parametrize("mode", list(schemathesis.GenerationMode), ids=lambda mode: mode.value)
def test_every_answer_is_one_that_the_schema_describes(application, member, mode):
    headers = {"Authorization": f"Bearer {make_token(member, 'fuzzer')}"}
    stored = {
        "dataset_id": upload_dataset({"bags.csv": BAG_TABLE}, member).pk,
        "run_id": finish(member, "phase-map", SMALL_MAP).pk,
    }
    schema = schemathesis.openapi.from_wsgi("/api/openapi.json", application, headers=headers)
    statuses = set()

    def fuzz(operation):
        @given(operation.as_strategy(generation_mode=mode), st.booleans())
        @settings(
            max_examples=EXAMPLES, suppress_health_check=list(HealthCheck), phases=[Phase.generate]
        )
        def ask(case, existing):
            if existing:
                case.path_parameters |= {n: stored[n] for n in stored if n in case.path_parameters}
            with transaction.atomic():
                statuses.add(case.call_and_validate(headers=headers, checks=CHECKS).status_code)
                transaction.set_rollback(True)

        ask()

    for operation in schema.get_all_operations():
        fuzz(operation.ok())
    assert {200, 404, 422} <= statuses
