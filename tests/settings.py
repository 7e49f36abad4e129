"""For the test process: a throw-away lab, whatever lab the environment names."""

import atexit
import os
import shutil
import tempfile

from mipt_site.cli import configure

configure()
for name in ("MIPT_URL", "MIPT_DATABASE_URL", "MIPT_REDIS_URL"):
    os.environ.pop(name, None)
os.environ["MIPT_HOME"] = tempfile.mkdtemp(prefix="mipt-test-")
atexit.register(shutil.rmtree, os.environ["MIPT_HOME"], ignore_errors=True)
# Playwright keeps an event loop running in the test thread.
os.environ["DJANGO_ALLOW_ASYNC_UNSAFE"] = "1"

from mipt_site.settings import *  # noqa: E402, F403

PASSWORD_HASHERS = ["django.contrib.auth.hashers.MD5PasswordHasher"]
