"""Every URL, as a stranger, a clerk and an admin. New ones are found by themselves."""

import re
from copy import deepcopy

from django.contrib import admin
from django.contrib.admin.templatetags.admin_urls import admin_urlname
from django.contrib.admindocs.views import simplify_regex
from django.db import transaction
from django.urls import URLResolver, get_resolver, reverse

from review import actions
from review.exports import batches
from review.exports.table import Shape
from review.models import Document, Webhook
from tests.review.seed import seed
from training.models import Retrain, UnfoundValue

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
METHODS = ("GET", "POST", "PUT", "PATCH", "DELETE")
MARKUP = '"><img src=x>'


def routes(patterns, prefix=""):
    for each in patterns:
        route = prefix + str(each.pattern).removeprefix("^")
        if isinstance(each, URLResolver):
            yield from routes(each.url_patterns, route)
        else:
            yield simplify_regex(route)


def paths(document):
    ids = {"pk": document.pk, "command": "skip", "app_label": "review", "format": "csv"}

    def filled(route):
        path = re.sub(r"<(?:\w+:)?(\w+)>", lambda name: str(ids.get(name[1], 1)), route)
        return path.replace("\\", "")

    # Beside those, the admin's page of each kind of row that there is.
    rows = filter(None, (model.objects.first() for model in admin.site._registry))
    pages = [reverse(admin_urlname(row._meta, "change"), args=[row.pk]) for row in rows]
    return sorted({*map(filled, routes(get_resolver().url_patterns)), *pages})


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
    Webhook.objects.create(url=f"http://127.0.0.1/{MARKUP}")
    document = seed(seller_name=f"Nord {MARKUP}", number=MARKUP, order_id=MARKUP)
    Document.objects.update(name=f"{MARKUP}.pdf")
    actions.accept(document, user=clerk)
    batches.create(user=clerk, format="csv", shape=Shape.of())
    UnfoundValue.objects.create(acceptance_id=document.pk, tag="number", value=MARKUP)
    Retrain.objects.create(message=MARKUP)
    seed(seller_name=f"Nord {MARKUP}")
    every_path = paths(document)
    assert {"/", f"/api/documents/{document.pk}/file/", "/admin/auth/user/"} <= {*every_path}

    faults = []
    for path in sorted({*every_path} - PUBLIC):
        # The admin site has no use for the others.
        for method in ("GET", "POST") if path.startswith("/admin/") else METHODS:
            if not is_turned_away(ask(client, method, path)):
                faults.append(f"A stranger may {method} {path}")
            response = ask(clerk_client, method, path)
            if path.startswith("/admin/") and not is_turned_away(response):
                faults.append(f"A clerk may {method} {path}")
            if response.status_code >= 500:
                faults.append(f"A clerk gets {response.status_code} from {method} {path}")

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
