from dataclasses import asdict

from django.contrib.auth.decorators import login_not_required
from django.core.cache import cache
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import render
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_GET, require_safe

from experiments.lifecycle.status import statuses
from mipt_site.accounts.roles import administrators_only
from mipt_site.status import tables
from mipt_site.status.health import check_health

QUEUE_LENGTH = 50
# Adding up sizes visits every stored row.
STORAGE_CACHE_SECONDS = 30


@require_GET
@never_cache
@administrators_only
def status(request: HttpRequest) -> HttpResponse:
    active = tables.active_runs()
    context = {
        "health": check_health(),
        "queue": statuses(active[:QUEUE_LENGTH]),
        "active": active.count(),
        "workers": tables.workers(),
        "throughput": tables.throughput(),
        "storage": cache.get_or_set("storage", tables.storage, STORAGE_CACHE_SECONDS),
    }
    return render(request, "admin/status.html", context)


@login_not_required
@require_safe
@never_cache
def health(request: HttpRequest) -> HttpResponse:
    found = check_health()
    answer = {"healthy": not found.faults, **asdict(found)}
    return JsonResponse(answer, status=503 if found.faults else 200)
