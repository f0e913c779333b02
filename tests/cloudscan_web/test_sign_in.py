from django.contrib.auth import get_user
from django.contrib.auth.models import User
from django.test import Client

from tests.support.users import PASSWORD


def sign_in(client, name, password=PASSWORD, path="/sign-in/", **request):
    return client.post(path, {"username": name, "password": password}, **request)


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
