"""Users, clients, and a real server with a real browser.

In a test that uses `server` (as `page` and `open_page` do), `db`, the users and the ORM all work on
that server's database, emptied before the test, and its workers take the tasks. Such a test must
not carry the `django_db` mark, whose open transaction would lock the server out.
"""

import shutil

import pytest
from django.conf import settings as django_settings
from django.contrib.contenttypes.models import ContentType

from tests.support.browser import Console
from tests.support.server import Server
from tests.support.users import create_user, signed_in_client

BROWSER_PATIENCE_MS = 30_000
DB_FIXTURES = {"db", "transactional_db", "server"}


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    """Mark the tests that are worth running again on another database."""
    for item in items:
        uses_db = item.get_closest_marker("django_db") or DB_FIXTURES & {*item.fixturenames}
        if uses_db and "browser" not in item.fixturenames:
            item.add_marker("database")


@pytest.fixture(autouse=True)
def _own_files(settings, tmp_path):
    settings.MEDIA_ROOT = tmp_path / "files"


@pytest.fixture(autouse=True)
def _own_content_types():
    """Their ids differ between the tests' database and a server's."""
    ContentType.objects.clear_cache()


@pytest.fixture
def db(request):
    request.getfixturevalue("server" if "server" in request.fixturenames else "db")


@pytest.fixture
def clerk(db):
    return create_user("clerk")


@pytest.fixture
def colleague(db):
    return create_user("colleague")


@pytest.fixture
def admin(db):
    return create_user("admin", admin=True)


@pytest.fixture
def clerk_client(clerk):
    return signed_in_client(clerk)


@pytest.fixture
def colleague_client(colleague):
    return signed_in_client(colleague)


@pytest.fixture
def admin_client(admin):
    return signed_in_client(admin)


@pytest.fixture(scope="session")
def _running_server(tmp_path_factory):
    with Server(tmp_path_factory.mktemp("server")) as server:
        server.wait_until_healthy()
        yield server


@pytest.fixture
def server(_running_server, _own_files, django_db_blocker):
    """The shared `cloudscan serve`, with no users and no documents."""
    already_printed = len(_running_server.output)
    with django_db_blocker.unblock(), _running_server.attached():
        _running_server.empty()
        yield _running_server
    # Pytest shows this when the test has failed.
    print(_running_server.output[already_printed:], end="")


@pytest.fixture(scope="session")
def browser():
    from playwright.sync_api import expect, sync_playwright

    names = ("chromium", "chromium-browser", "google-chrome")
    chromium = next(filter(None, map(shutil.which, names)), None)
    assert chromium, "Chromium is not on PATH. scripts/test installs it."
    expect.set_options(timeout=BROWSER_PATIENCE_MS)
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=chromium, args=["--disable-gpu"])
        yield browser
        browser.close()


@pytest.fixture
def console():
    """Fails the test on any browser error that `console.expect(pattern)` did not announce."""
    console = Console()
    yield console
    assert console.unexpected_errors() == []


@pytest.fixture
def open_page(server, browser, console):
    """Opens a window with its own cookies, for a user or a stranger. `goto` takes paths."""
    contexts = []

    def open_page(user=None, *, width=1366, height=768):
        context = browser.new_context(
            base_url=server.url, viewport={"width": width, "height": height}
        )
        contexts.append(context)
        context.set_default_timeout(BROWSER_PATIENCE_MS)
        console.watch(context)
        if user:
            name = django_settings.SESSION_COOKIE_NAME
            session = signed_in_client(user).cookies[name].value
            context.add_cookies([{"name": name, "value": session, "url": server.url}])
        return context.new_page()

    yield open_page
    for context in contexts:
        context.close()


@pytest.fixture
def page(open_page, clerk):
    """A window in which the clerk is signed in."""
    return open_page(clerk)
