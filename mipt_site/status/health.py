"""Whether the lab can do its work."""

from dataclasses import dataclass

from django.conf import settings
from django.db import Error as DatabaseFault
from redis import Redis, RedisError
from redis.backoff import NoBackoff
from redis.retry import Retry

from experiments.lifecycle.status import NO_WORKER
from experiments.models import Run, Worker

PATIENCE_SECONDS = 1


@dataclass(frozen=True)
class Health:
    database: bool
    broker: bool
    workers: int = 0
    # Runs are waiting, and there is no worker.
    stalled: bool = False

    @property
    def faults(self) -> list[str]:
        found = {
            "The database does not answer.": not self.database,
            "Redis does not answer, so idle workers start nothing.": not self.broker,
            NO_WORKER: self.stalled,
        }
        return [fault for fault, present in found.items() if present]


def check_health() -> Health:
    broker = _broker_answers()
    try:
        workers = Worker.objects.live().count()
        stalled = not workers and Run.objects.filter(state__in=Run.ACTIVE).exists()
    except DatabaseFault:
        return Health(False, broker)
    return Health(True, broker, workers, stalled)


def _broker_answers() -> bool:
    if not settings.MIPT_REDIS_URL:
        return True  # it is a folder
    try:
        with Redis.from_url(
            settings.MIPT_REDIS_URL,
            socket_timeout=PATIENCE_SECONDS,
            socket_connect_timeout=PATIENCE_SECONDS,
            retry=Retry(NoBackoff(), 0),
        ) as redis:
            return bool(redis.ping())
    except RedisError:
        return False
