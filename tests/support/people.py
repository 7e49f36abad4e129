"""Members, and their clients for the pages and the API."""

import html
import re
from urllib.parse import urlsplit

import requests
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


class Visitor(requests.Session):
    """A browser without scripts, for a lab in processes of its own."""

    def __init__(self, url, **options):
        super().__init__()
        self.url, self.trust_env = url, False
        vars(self).update(options)

    def request(self, method, url, **options):
        url = url if urlsplit(url).scheme else self.url + url
        return super().request(method, url, timeout=120, **options)

    def submit(self, page, action=None, headers=None, **fields):
        key = re.search(r'csrfmiddlewaretoken" value="(\w+)', self.get(page).text)[1]
        headers = {"Origin": self.url, **(headers or {})}
        return self.post(
            action or page, data={"csrfmiddlewaretoken": key, **fields}, headers=headers
        )

    def take_token(self):
        token = shown_secret(self.submit("/account/", "/account/tokens/", label="test"))
        self.headers["Authorization"] = f"Bearer {token}"
        return token


def owner_of(lab, **options):
    """Signed in, and with a token."""
    link = lab.link()
    visitor = Visitor(link.partition("/enter/")[0], **options)
    visitor.get(link).raise_for_status()
    visitor.token = visitor.take_token()
    return visitor
