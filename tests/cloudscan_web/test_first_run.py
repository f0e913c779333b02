from datetime import timedelta

import pytest
from django.contrib.auth import get_user
from django.contrib.auth.models import User
from django.test import Client

from cloudscan_web import first_run
from tests.support.users import PASSWORD

pytestmark = pytest.mark.django_db


def submit(client, link, name="owner", password=PASSWORD):
    return client.post(link, {"username": name, "password1": password, "password2": password})


def test_the_link_creates_one_admin_and_signs_them_in(client):
    link = first_run.link_path()

    assert submit(client, link).url == "/"
    assert submit(Client(), link, "latecomer").status_code == 404

    owner = User.objects.get()
    assert owner.is_staff and owner.is_superuser
    assert get_user(client) == owner


def test_a_weak_password_is_refused_and_the_link_still_works(client):
    link = first_run.link_path()

    assert "too common" in submit(client, link, password="password").text
    assert submit(client, link).status_code == 302


def test_a_link_from_another_install_creates_nobody(client, settings):
    link = first_run.link_path()
    settings.SECRET_KEY = "another-install"

    assert submit(client, link).status_code == 404
    assert not User.objects.exists()


def test_an_old_link_creates_nobody(client, monkeypatch):
    monkeypatch.setattr(first_run, "LINK_LIFETIME", timedelta(seconds=-1))

    assert "no longer works" in submit(client, first_run.link_path()).text
    assert not User.objects.exists()


def test_the_first_visitor_is_told_of_the_link_but_not_given_it(client):
    page = client.get("/", follow=True).text

    assert "no admin yet" in page
    assert "/welcome/" not in page
