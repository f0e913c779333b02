import json
from concurrent.futures import ThreadPoolExecutor
from io import StringIO
from pathlib import Path
from zipfile import ZipFile

import pytest
from django.core.management import CommandError, call_command
from django.db import connection

from cloudscan_web import backups
from extraction import serving
from tests.review.seed import invoice_pdf, seed
from tests.support.api import Api
from tests.support.server import new_database, run_cloudscan


def test_a_backup_taken_while_serving_restores_to_a_whole_install(server, clerk, tmp_path):
    api, file = Api(server, clerk), tmp_path / "backup.zip"
    assert api.accept(seed().pk, number="Ærø-0017").status_code == 200
    serving.store("transformer", b"weights").save()
    with ThreadPoolExecutor() as threads:
        backup = threads.submit(server.run, "backup", file)
        for _ in range(20):
            api.upload(invoice_pdf())
    assert backup.result().returncode == 0, backup.result().stderr
    assert not file.stat().st_mode & 0o077

    new = {"CLOUDSCAN_DATA_DIR": tmp_path / "new", "DATABASE_URL": new_database()}
    for command in (["restore", file], ["check_files"], ["export", "--format=csv"]):
        done = run_cloudscan(*command, **new)
        assert done.returncode == 0, done.stderr
    assert "Ærø-0017" in done.stdout


@pytest.fixture
def backup(server, tmp_path):
    seed()
    call_command("backup", file := tmp_path / "backup.zip", stdout=StringIO())
    return file


def test_nothing_is_overwritten(backup):
    with pytest.raises(CommandError, match="not empty"):
        call_command("restore", backup)
    with pytest.raises(CommandError, match="exists"):
        call_command("backup", backup)


def test_a_backup_that_is_not_sound_restores_nothing(backup, tmp_path, settings, monkeypatch):
    with ZipFile(backup) as archive:
        entries = {name: archive.read(name) for name in archive.namelist()}
    manifest = json.loads(entries[backups.MANIFEST])

    def changed(name, content):
        with ZipFile(path := tmp_path / "changed.zip", "w") as archive:
            for each in {**entries, name: content}.items():
                archive.writestr(*each)
        return path.read_bytes()

    faults = [
        ("damaged", backup.read_bytes()[:-100]),
        ("database does not match its hash", changed(backups.DATABASE, b"other")),
        ("newer", changed(backups.MANIFEST, json.dumps(manifest | {"migrations": [["a", "b"]]}))),
        ("DATABASE_URL", changed(backups.MANIFEST, json.dumps(manifest | {"database": "other"}))),
    ]
    settings.MEDIA_ROOT = tmp_path / "empty"
    monkeypatch.setattr(connection.introspection, "table_names", lambda: [])
    for message, content in faults:
        backup.write_bytes(content)
        with pytest.raises(CommandError, match=message):
            call_command("restore", backup)
    assert not settings.MEDIA_ROOT.exists()


def test_missing_and_damaged_files_are_named(db):
    _, damaged, missing = seed(), seed(), seed()
    Path(damaged.file.path).write_bytes(b"%PDF rotten")
    Path(missing.file.path).unlink()
    (version := serving.store("transformer", b"weights")).save()
    Path(version.weights.path).write_bytes(b"rotten")

    with pytest.raises(CommandError, match="sound file: 3"):
        call_command("check_files", stdout=(output := StringIO()))

    assert set(output.getvalue().splitlines()) == {
        f"Document {damaged.pk} ({damaged.name}): {damaged.file} is damaged",
        f"Document {missing.pk} ({missing.name}): {missing.file} is missing",
        f"{version}: {version.weights} is damaged",
    }
