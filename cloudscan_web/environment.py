"""Readers of environment variables, which refuse a bad value by name."""

import os
from dataclasses import dataclass
from pathlib import Path
from urllib.parse import urlsplit

import dj_database_url
from django.core.exceptions import ImproperlyConfigured
from django.http.request import split_domain_port

_DEFAULT_PORTS = {"http": 80, "https": 443}
# Workers poll many times a second, which is cheap only on a connection that stays open.
_CONNECTION_SECONDS = 600


@dataclass(frozen=True)
class SiteUrl:
    scheme: str
    netloc: str
    host: str

    @property
    def origin(self) -> str:
        return f"{self.scheme}://{self.netloc}"

    @property
    def is_https(self) -> bool:
        return self.scheme == "https"


def count(name: str, *, default: int) -> int:
    value = os.environ.get(name) or str(default)
    if not value.isdecimal() or int(value) < 1:
        raise ImproperlyConfigured(f"{name} must be a whole number above 0, not {value!r}.")
    return int(value)


def required(name: str, *, beside: str) -> str:
    if not (value := os.environ.get(name)):
        raise ImproperlyConfigured(f"With {beside}, set {name} too, the same on every host.")
    return value


def names(name: str) -> list[str]:
    return os.environ.get(name, "").replace(",", " ").split()


def site_url(name: str) -> SiteUrl | None:
    value = os.environ.get(name)
    if not value:
        return None
    url = urlsplit(value.lower())
    host, _ = split_domain_port(url.netloc)
    if url.scheme not in _DEFAULT_PORTS or not host or url.path.strip("/"):
        raise ImproperlyConfigured(
            f"{name} must look like https://invoices.example.com, with no path, not {value!r}."
        )
    # Browsers leave the default port out of the origin that they send.
    netloc = url.netloc.removesuffix(f":{_DEFAULT_PORTS[url.scheme]}")
    return SiteUrl(url.scheme, netloc, host)


def database(sqlite_file: Path) -> dj_database_url.DBConfig:
    """The database that DATABASE_URL names, or else the given SQLite file."""
    config: dj_database_url.DBConfig = {
        "ENGINE": "django.db.backends.sqlite3",
        "NAME": str(sqlite_file),
    }
    if url := os.environ.get("DATABASE_URL"):
        try:
            config = dj_database_url.parse(url)
        except ValueError as error:
            # Without the value, which holds a password.
            raise ImproperlyConfigured(
                "DATABASE_URL must look like postgres://user:password@host/name, "
                "with any special characters percent-encoded."
            ) from error
    config["CONN_MAX_AGE"] = _CONNECTION_SECONDS
    config["CONN_HEALTH_CHECKS"] = True
    if config["ENGINE"] == "django.db.backends.sqlite3":
        # Writers queue for the lock when they begin, rather than fail half-way; readers never wait.
        config["OPTIONS"] = {
            "transaction_mode": "IMMEDIATE",
            "timeout": 30,
            "init_command": "PRAGMA journal_mode=WAL; PRAGMA synchronous=FULL",
        }
    return config
