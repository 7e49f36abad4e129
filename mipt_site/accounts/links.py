"""Sign-in links: each works once, for 15 minutes."""

from datetime import timedelta

from django.conf import settings
from django.db.models.functions import Now
from django.urls import reverse

from experiments.tokens import hash_token, new_token
from mipt_site.accounts.models import SignInLink, User

LIFETIME = timedelta(minutes=15)
# Where `mipt up` notes its port.
ADDRESS_FILE = settings.MIPT_HOME / "address"


def lab_address() -> str:
    if settings.MIPT_URL:
        return settings.MIPT_URL
    return ADDRESS_FILE.read_text() if ADDRESS_FILE.exists() else "http://127.0.0.1:8000"


def sign_in_url(user: User) -> str:
    SignInLink.objects.filter(expires_at__lt=Now()).delete()
    token, token_hash = new_token()
    SignInLink.objects.create(user=user, token_hash=token_hash, expires_at=Now() + LIFETIME)
    # Only this app's URLs: the others would import Bokeh. The query string is never logged.
    return f"{lab_address()}{reverse('enter', 'mipt_site.accounts.urls')}?token={token}"


def spend_link(token: str) -> User | None:
    links = SignInLink.objects.filter(token_hash=hash_token(token), expires_at__gt=Now())
    link = links.filter(user__is_active=True).select_related("user").first()
    # Of two requests with one link, only one deletes a row.
    return link.user if link and links.delete()[0] else None
