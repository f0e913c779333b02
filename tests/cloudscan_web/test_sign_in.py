import re

import pytest
from django.contrib.auth import get_user
from django.contrib.auth.models import User
from django.test import Client
from django.urls import URLResolver, get_resolver

from tests.support.users import PASSWORD

PUBLIC = {"healthz", "favicon.ico", "sign-in/", "welcome/<token>/", "admin/login/"}
# It answers 404 to everyone, for any path that the API does not have.
API_FALLBACK = "api/"


def sign_in(client, name, password=PASSWORD, path="/sign-in/", **request):
    return client.post(path, {"username": name, "password": password}, **request)


def routes(patterns, prefix=""):
    for pattern in patterns:
        route = prefix + str(pattern.pattern)
        if isinstance(pattern, URLResolver):
            yield from routes(pattern.url_patterns, route)
        else:
            yield route


def example_path(route):
    route = re.sub(r"<uuid:\w+>", "00000000-0000-0000-0000-000000000001", route)
    route = re.sub(r"\(\?P<\w+>.*?\)|<[\w:]+>", "1", route)
    return "/" + re.sub(r"[\^$\\]|/\?", "", route)


@pytest.mark.parametrize("method", ["get", "post"])
def test_every_other_url_turns_a_stranger_away(db, client, method):
    guarded = set(routes(get_resolver().url_patterns)) - PUBLIC - {API_FALLBACK}
    assert "" in guarded

    for path in map(example_path, guarded):
        response = getattr(client, method)(path)
        location = response.get("Location", "")
        assert response.status_code in (401, 403) or location.startswith(
            ("/sign-in/", "/admin/login/")
        ), path


def test_signing_in_leads_back_to_the_page_that_was_asked_for(client, clerk):
    sign_in_page = client.get("/password/").url
    assert sign_in(client, "clerk", path=sign_in_page).url == "/password/"


def test_signing_in_never_leads_to_another_site(client, clerk):
    assert sign_in(client, "clerk", path="/sign-in/?next=//example.com/").url == "/"


def test_signing_out_ends_the_session(clerk_client):
    clerk_client.post("/sign-out/")
    assert not get_user(clerk_client).is_authenticated


def test_five_wrong_passwords_lock_one_user_at_one_address(client, clerk, colleague):
    for _ in range(5):
        sign_in(client, "clerk", "wrong")

    locked = sign_in(client, "clerk")

    assert locked.status_code == 429
    assert "Wait 15 minutes" in locked.text
    assert not get_user(client).is_authenticated
    assert sign_in(Client(), "colleague").status_code == 302
    assert sign_in(Client(), "clerk", REMOTE_ADDR="192.0.2.7").status_code == 302


def test_a_changed_password_replaces_the_old_one(clerk, clerk_client):
    new = "a-quite-different-one"
    response = clerk_client.post(
        "/password/",
        {"old_password": PASSWORD, "new_password1": new, "new_password2": new},
        follow=True,
    )

    assert "Your password was changed." in response.text
    clerk.refresh_from_db()
    assert clerk.check_password(new)


def test_a_clerk_cannot_manage_users(clerk_client):
    assert clerk_client.get("/admin/auth/user/").url.startswith("/admin/login/")


def test_staff_status_makes_a_full_admin_and_can_be_taken_back(admin_client, clerk):
    page = f"/admin/auth/user/{clerk.pk}/change/"

    admin_client.post(page, {"username": "clerk", "is_active": "on", "is_staff": "on"})
    assert User.objects.get(pk=clerk.pk).is_superuser

    admin_client.post(page, {"username": "clerk", "is_active": "on"})
    assert not User.objects.get(pk=clerk.pk).is_superuser


def test_an_admin_cannot_lock_themselves_out(admin_client, admin):
    admin_client.post(f"/admin/auth/user/{admin.pk}/change/", {"username": "renamed"})
    admin_client.post(f"/admin/auth/user/{admin.pk}/delete/", {"post": "yes"})

    admin.refresh_from_db()
    assert admin.username == "renamed"
    assert admin.is_active and admin.is_superuser
