from functools import cache

from django.contrib.auth.hashers import make_password
from django.contrib.auth.models import User
from django.test import Client

PASSWORD = "ledger-and-lantern"


def create_user(name, *, admin=False):
    return User.objects.create(
        username=name, password=_password_hash(), is_staff=admin, is_superuser=admin
    )


def signed_in_client(user):
    client = Client()
    client.force_login(user)
    return client


@cache
def _password_hash():
    """Hashing is slow on purpose, so all users share one hash."""
    return make_password(PASSWORD)
