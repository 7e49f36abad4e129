"""Where a request comes from."""

from contextlib import suppress
from ipaddress import ip_address, ip_network

from django.conf import settings
from django.http import HttpRequest


def client_address(request: HttpRequest) -> str | None:
    """Behind a proxy, the address that the proxy added last: the client wrote any before it."""
    peer = request.META.get("REMOTE_ADDR")
    if settings.MIPT_URL and peer and _is_proxy(peer):
        forwarded = request.headers.get("X-Forwarded-For", "").rpartition(",")[2]
        with suppress(ValueError):
            return str(ip_address(forwarded.strip()))
    return peer


def _is_proxy(peer: str) -> bool:
    proxies = settings.TRUSTED_PROXIES
    return "*" in proxies or any(ip_address(peer) in ip_network(proxy) for proxy in proxies)
