"""Members, and their clients for the pages and the API."""

import html
import re
from urllib.parse import urljoin

from django.test import Client

from mipt_site.accounts.api_tokens import make_token
from mipt_site.accounts.models import User

PASSWORD = "three graphs in a bag"
# Twelve bags of three instances.
BAG_TABLE = (
    b"bag,label,x,y\n"
    + "".join(
        f"b{row // 3},{'yes' if row // 3 % 2 else 'no'},{row // 3 % 2 + row / 50},{row % 5}.5\n"
        for row in range(36)
    ).encode()
)


def person(name, administrator=False):
    rights = {"is_superuser": administrator, "is_staff": administrator}
    return User.objects.create_user(name, password=PASSWORD, **rights)


def signed_in(user, **options):
    client = Client(**options)
    client.force_login(user)
    return client


def with_token(user):
    return Client(headers={"Authorization": f"Bearer {make_token(user, 'test')}"})


def is_signed_in(client):
    return client.get("/account/").status_code == 200


def shown_secret(response):
    """The link or token that a page shows once."""
    return html.unescape(re.search(r"<pre data-copy>(.+?)</pre>", response.text)[1])


def twice(field, password=PASSWORD):
    return {f"{field}1": password, f"{field}2": password}


def submit(session, page, action, headers=None, **fields):
    """Sends a form of `page` as a browser would, over a `requests` session."""
    key = re.search(r'csrfmiddlewaretoken" value="(\w+)', session.get(page).text)[1]
    origin = {"Origin": urljoin(page, "/").rstrip("/")}
    form = {"csrfmiddlewaretoken": key, **fields}
    return session.post(urljoin(page, action), form, headers=origin | (headers or {}))


def take_token(session, url):
    """Makes a token on the account page, and sends it with the session's later requests."""
    token = shown_secret(submit(session, f"{url}/account/", "tokens/", label="test"))
    session.headers["Authorization"] = f"Bearer {token}"
    return token
