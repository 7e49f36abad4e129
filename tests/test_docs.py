import io
import re

import pytest
from django.core.management import call_command

from tests.conftest import ROOT

DOCS = ROOT / "docs"


@pytest.mark.django_db
def test_the_parameters_page_is_current():
    printed = io.StringIO()
    call_command("document", stdout=printed)
    assert (DOCS / "parameters.md").read_text() == printed.getvalue(), "run `mipt document`"


def test_links_between_pages_lead_somewhere():
    for page in DOCS.glob("*.md"):
        for name, anchor in re.findall(r"\]\(([\w-]+\.\w+)(?:#([\w-]+))?\)", page.read_text()):
            assert (DOCS / name).exists(), f"{page.name} links to {name}"
            if anchor:
                headings = re.findall(r"(?m)^#+ (.*)", (DOCS / name).read_text())
                slugs = [re.sub(r"[^\w -]", "", one.lower()).replace(" ", "-") for one in headings]
                assert anchor in slugs, f"{page.name} links to {name}#{anchor}"
