"""A signed-in member of a running lab, over plain HTTP."""

import csv
import html
import io
import re
from contextlib import suppress
from urllib.parse import urljoin

import requests

from tests.support.lab import wait_for


class Visitor:
    def __init__(self, lab, link):
        self.lab = lab
        self.session = requests.Session()
        self.session.trust_env = False
        # The lab may have been restarted since the last request.
        self.session.headers["Connection"] = "close"
        home = self.session.get(link, timeout=120)
        self.token = re.search(r'name="csrf-token" content="(\w+)"', home.text)[1]

    def get(self, path, **options):
        return self.session.get(self.lab.url + path, timeout=120, **options)

    def post(self, path, values=(), **options):
        headers = {"X-CSRFToken": self.token}
        response = self.session.post(
            self.lab.url + path,
            values,
            headers=headers,
            allow_redirects=False,
            timeout=120,
            **options,
        )
        assert response.status_code == 302, response.text
        return response.headers["Location"]

    def launch(self, values, kind="phase-map"):
        """Returns the run's path."""
        return self.post(f"/launch/{kind}/", values)

    def status(self, run):
        """The words of the run's status line; empty while the lab does not answer."""
        with suppress(requests.RequestException):
            status = self.get(f"{run}poll/").json()["fragments"]["status"]
            return " ".join(re.sub("<[^>]*>", " ", status).split())
        return ""

    def wait(self, run, *states):
        def reached():
            status = self.status(run)
            return status.startswith(states) and status

        return wait_for(reached, what=f"{run} to be {states}", pause=0.2)

    def results(self, run):
        status = self.wait(run, "done", "failed", "cancelled")
        assert status.startswith("done"), status
        return list(csv.DictReader(io.StringIO(self.get(f"{run}files/results.csv").text)))


def shown_secret(response):
    """The link or token that a page shows once."""
    return html.unescape(re.search(r"<pre data-copy>(.+?)</pre>", response.text)[1])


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
