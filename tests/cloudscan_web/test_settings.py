import pytest
from django.core.exceptions import ImproperlyConfigured
from django.core.management import call_command

from cloudscan_web import environment
from cloudscan_web.sign_in import address_behind_proxy
from tests.support.server import run_cloudscan


def test_the_https_set_up_passes_djangos_deployment_checks(tmp_path):
    result = run_cloudscan(
        "check",
        "--deploy",
        "--fail-level=WARNING",
        CLOUDSCAN_DATA_DIR=tmp_path,
        CLOUDSCAN_SECRET_KEY="",
        DJANGO_ALLOW_ASYNC_UNSAFE="",
        CLOUDSCAN_URL="https://invoices.example.com",
    )
    assert result.returncode == 0, result.stderr


def test_the_generated_secret_key_is_kept(tmp_path):
    keys = set()
    for _ in range(2):
        run_cloudscan("diffsettings", CLOUDSCAN_DATA_DIR=tmp_path)
        keys.add((tmp_path / "secret_key").read_text())
    assert len(keys) == 1


@pytest.mark.parametrize("arguments", [["--help"], ["extract", "--help"]])
def test_commands_without_state_create_no_data_folder(tmp_path, arguments):
    data_dir = tmp_path / "data"
    result = run_cloudscan(*arguments, CLOUDSCAN_DATA_DIR=data_dir, CLOUDSCAN_SECRET_KEY="")

    assert result.returncode == 0, result.stderr
    assert "extract" in result.stdout
    assert not data_dir.exists()


def test_a_data_folder_that_cannot_be_made_is_named(tmp_path):
    (tmp_path / "file").touch()
    result = run_cloudscan("migrate", CLOUDSCAN_DATA_DIR=tmp_path / "file" / "data")

    assert result.stderr.startswith(f"Cannot keep data in {tmp_path}/file/data")


@pytest.mark.parametrize(
    ("name", "value", "message"),
    [
        ("CLOUDSCAN_WORKERS", "many", "CLOUDSCAN_WORKERS must be a whole number above 0"),
        ("DATABASE_URL", "postgress://invoices", "DATABASE_URL must look like"),
        ("DATABASE_URL", "sqlite:///{folder}/none/db", "The database cannot be used: unable to"),
        ("CLOUDSCAN_IMAP_URL", "mail", "CLOUDSCAN_IMAP_URL must look like"),
    ],
)
def test_a_bad_setting_is_named_without_a_traceback(tmp_path, name, value, message):
    setting = {name: value.format(folder=tmp_path)}
    result = run_cloudscan("serve", "--port=0", CLOUDSCAN_DATA_DIR=tmp_path, **setting)

    assert result.returncode == 1
    (line,) = result.stderr.splitlines()
    assert message in line


@pytest.mark.parametrize(
    ("value", "origin", "host"),
    [
        ("https://Invoices.Example.com/", "https://invoices.example.com", "invoices.example.com"),
        ("https://example.com:443", "https://example.com", "example.com"),
        ("http://office:8000", "http://office:8000", "office"),
        ("http://[::1]:8000", "http://[::1]:8000", "[::1]"),
    ],
)
def test_a_site_url_gives_the_origin_that_browsers_send(monkeypatch, value, origin, host):
    monkeypatch.setenv("CLOUDSCAN_URL", value)
    url = environment.site_url("CLOUDSCAN_URL")
    assert (url.origin, url.host) == (origin, host)


@pytest.mark.parametrize("value", ["example.com", "ftp://example.com", "https://example.com/app"])
def test_a_site_url_that_cannot_work_is_refused(monkeypatch, value):
    monkeypatch.setenv("CLOUDSCAN_URL", value)
    with pytest.raises(ImproperlyConfigured, match="CLOUDSCAN_URL"):
        environment.site_url("CLOUDSCAN_URL")


def test_behind_a_proxy_a_visitor_cannot_choose_their_address(rf):
    request = rf.get("/", headers={"X-Forwarded-For": "192.0.2.1, 198.51.100.9"})
    assert address_behind_proxy(request) == "198.51.100.9"


def test_migrations_match_the_models(db, capsys):
    call_command("makemigrations", "--dry-run")
    assert capsys.readouterr().out == "No changes detected\n"
