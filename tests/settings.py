"""The product's settings, kept away from any real data."""

import os
import tempfile

_scratch = tempfile.TemporaryDirectory(prefix="cloudscan-tests-")

for _name in [name for name in os.environ if name.startswith(("CLOUDSCAN_", "AWS_"))]:
    del os.environ[_name]
os.environ["CLOUDSCAN_DATA_DIR"] = _scratch.name
os.environ["CLOUDSCAN_SECRET_KEY"] = "only-for-tests-" * 4
os.environ["DATABASE_URL"] = os.environ.get("TEST_DATABASE_URL", "")
# Playwright keeps an event loop running, beside which Django would refuse to query.
os.environ["DJANGO_ALLOW_ASYNC_UNSAFE"] = "1"

from cloudscan_web.settings import *  # noqa: E402, F403
from cloudscan_web.settings import DATABASES  # noqa: E402

# Commands that tests start get a database of their own.
del os.environ["DATABASE_URL"]

# A file, as in production, so that tests with threads meet real locking.
if DATABASES["default"]["ENGINE"] == "django.db.backends.sqlite3":
    DATABASES["default"]["TEST"] = {"NAME": f"{_scratch.name}/test.sqlite3"}
