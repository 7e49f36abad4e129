"""Celery messages. One only says "look for work", so a lost or doubled one does no harm."""

import logging

from celery import current_app
from django.conf import settings
from django.db import transaction
from django.db.models import Sum
from kombu.exceptions import KombuError
from redis import RedisError

from experiments.models import Worker, WorkUnit

TASK_NAME = "experiments.work"
# A frozen Redis must not hang a web request.
IMPATIENT = {"max_retries": 0, "socket_timeout": 1, "socket_connect_timeout": 1}

logger = logging.getLogger(__name__)


def wake_on_commit() -> None:
    transaction.on_commit(_wake_idle_processes, robust=True)


def _wake_idle_processes() -> None:
    """Busy processes look for more work by themselves."""
    workers = Worker.objects.live().filter(only_run=None)
    processes = workers.aggregate(total=Sum("processes", default=0))["total"]
    if processes:
        busy = WorkUnit.objects.filter(lease_ends_at__isnull=False, worker__in=workers.values("pk"))
        wake(processes - busy.count())


def wake(count: int) -> None:
    if count < 1:
        return
    options = {**current_app.conf.broker_transport_options, **IMPATIENT}
    try:
        with current_app.connection_for_write(transport_options=options) as connection:
            for _ in range(count):
                current_app.send_task(
                    TASK_NAME,
                    connection=connection,
                    ignore_result=True,
                    expires=settings.LEASE_SECONDS,
                )
    except (KombuError, RedisError, OSError) as error:
        # Idle workers send their own wake-ups once the broker is back.
        logger.warning("The broker did not take a wake-up (%s).", type(error).__name__)
