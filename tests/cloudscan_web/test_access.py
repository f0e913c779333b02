"""Every URL, as a stranger, a clerk and an admin. New ones are found by themselves."""

import re
from copy import deepcopy

from django.contrib.admindocs.views import simplify_regex
from django.db import transaction
from django.urls import URLResolver, get_resolver

from review import actions
from review.models import Document
from tests.review.seed import seed

# All that a stranger may open.
PUBLIC = {
    "/healthz",
    "/favicon.ico",
    "/sign-in/",
    "/admin/login/",
    "/admin/logout/",
    # Both answer 404: the first to a wrong token, the second to any unknown address of the API.
    "/welcome/1/",
    "/api/",
}
MARKUP = '"><img src=x>'


def routes(patterns, prefix=""):
    for each in patterns:
        route = prefix + str(each.pattern).removeprefix("^")
        if isinstance(each, URLResolver):
            yield from routes(each.url_patterns, route)
        else:
            yield simplify_regex(route)


def paths(document):
    ids = {"pk": document.pk, "object_id": document.pk, "command": "skip", "app_label": "review"}

    def filled(route):
        path = re.sub(r"<(?:\w+:)?(\w+)>", lambda name: str(ids.get(name[1], 1)), route)
        return path.replace("\\", "")

    return sorted(set(map(filled, routes(get_resolver().url_patterns))))


def ask(client, method, path):
    """Undone afterwards, so that no request changes what the next one meets."""
    cookies = deepcopy(client.cookies)
    with transaction.atomic():
        response = client.generic(method, path)
        response.body = response.getvalue()
        transaction.set_rollback(True)
    client.cookies = cookies
    return response


def is_turned_away(response):
    place = response.headers.get("Location", "")
    return response.status_code in (401, 403) or place.startswith(("/sign-in/", "/admin/login/"))


def test_every_url_as_stranger_clerk_and_admin(client, clerk, clerk_client, admin_client):
    document = seed(seller_name=f"Nord {MARKUP}", number=MARKUP, order_id=MARKUP)
    Document.objects.update(name=f"{MARKUP}.pdf")
    actions.accept(document, user=clerk)
    seed(seller_name=f"Nord {MARKUP}")
    every_path = paths(document)
    assert {"/", f"/api/documents/{document.pk}/file/", "/admin/auth/user/"} <= {*every_path}

    faults = []
    for path in sorted({*every_path} - PUBLIC):
        for method in ("GET", "POST"):
            if not is_turned_away(ask(client, method, path)):
                faults.append(f"A stranger may {method} {path}")
            response = ask(clerk_client, method, path)
            if path.startswith("/admin/") and not is_turned_away(response):
                faults.append(f"A clerk may {method} {path}")

        response = ask(admin_client, "GET", path)
        # The admin site forbids some things to all, such as deleting a user.
        if response.status_code >= 500 or (
            response.status_code != 403 and is_turned_away(response)
        ):
            faults.append(f"An admin gets {response.status_code} from {path}")
        is_page = "html" in response.headers.get("Content-Type", "")
        if is_page and MARKUP.encode() in response.body:
            faults.append(f"An invoice's text is markup on {path}")
    assert faults == []
