"""A backup is one ZIP file: the database, every stored file, the secret key and their hashes."""

import hashlib
import json
import os
import shutil
import zlib
from contextlib import suppress
from io import BytesIO
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import IO, Any
from zipfile import ZIP_DEFLATED, BadZipFile, ZipFile

from django.conf import settings
from django.core.files import File
from django.core.files.storage import default_storage
from django.core.management import call_command
from django.core.management.base import CommandError
from django.db import connection
from django.db.migrations.loader import MigrationLoader

from cloudscan_web import snapshots
from cloudscan_web.models import Heartbeat
from cloudscan_web.paths import DATA_DIR, SECRET_KEY_FILE
from review import storage

MANIFEST, DATABASE, KEY, FILES = "manifest.json", "database", "secret_key", "files/"
_CHUNK_BYTES = 2**20


def back_up(target: Path) -> int:
    """Returns the number of stored files. The target appears only once it is whole."""
    if target.exists():
        raise CommandError(f"{target} exists. Name a new file, such as cloudscan-backup.zip.")
    if not (migrations := sorted(MigrationLoader(connection).applied_migrations)):
        raise CommandError(f"There is nothing to back up. Is {DATA_DIR} the right data folder?")
    with TemporaryDirectory(dir=target.parent, prefix=".backup-") as scratch:
        partial, snapshot = Path(scratch, "partial"), Path(scratch, DATABASE)
        # Invoices are compressed already, and the lowest level does most for the database.
        with ZipFile(partial, "w", ZIP_DEFLATED, compresslevel=1) as archive:
            hashes: dict[str, str] = {}
            # Files come and go meanwhile. Copying both before and after the snapshot catches those
            # that it names, whether they are deleted after it or were added just before it.
            _add_new_files(archive, hashes)
            snapshots.take(snapshot)
            _add_new_files(archive, hashes)
            count = len(hashes)
            with snapshot.open("rb") as database:
                hashes[DATABASE] = _add(archive, DATABASE, database)
            hashes[KEY] = _add(archive, KEY, BytesIO(settings.SECRET_KEY.encode()))
            manifest = {"database": connection.vendor, "migrations": migrations, "sha256": hashes}
            archive.writestr(MANIFEST, json.dumps(manifest, indent=1))
        with partial.open("rb") as file:
            os.fsync(file.fileno())
        partial.replace(target)
    storage.sync_folder(target.parent)
    return count


def restore(source: Path) -> int:
    """Returns the number of stored files. Nothing is written until all of the backup is checked."""
    if connection.introspection.table_names() or any(storage.stored_names()):
        raise CommandError(
            "The database or the file storage is not empty, and restoring would overwrite it. "
            "Set CLOUDSCAN_DATA_DIR to a new folder, and any database and bucket to empty ones."
        )
    manifest = _verified_manifest(source)
    _check_fit(manifest)
    names = [name for name in manifest["sha256"] if name.startswith(FILES)]
    with ZipFile(source) as archive, TemporaryDirectory(dir=DATA_DIR) as scratch:
        for name in names:
            with archive.open(name) as file:
                default_storage.save(name.removeprefix(FILES), File(file))
        shutil.move(archive.extract(KEY, scratch), SECRET_KEY_FILE)
        snapshots.load(Path(archive.extract(DATABASE, scratch)))
    call_command("migrate", interactive=False, verbosity=0)
    Heartbeat.objects.all().delete()
    return len(names)


def _add_new_files(archive: ZipFile, hashes: dict[str, str]) -> None:
    for name in storage.stored_names():
        if FILES + name not in hashes:
            with suppress(FileNotFoundError), default_storage.open(name) as file:
                hashes[FILES + name] = _add(archive, FILES + name, file)


def _add(archive: ZipFile, name: str, file: IO[bytes]) -> str:
    digest = hashlib.sha256()
    with archive.open(name, "w", force_zip64=True) as entry:
        while chunk := file.read(_CHUNK_BYTES):
            digest.update(chunk)
            entry.write(chunk)
    return digest.hexdigest()


def _verified_manifest(source: Path) -> dict[str, Any]:
    try:
        with ZipFile(source) as archive:
            manifest: dict[str, Any] = json.loads(archive.read(MANIFEST))
            for name, expected in manifest["sha256"].items():
                with archive.open(name) as file:
                    if storage.sha256_of(File(file)) != expected:
                        raise BadZipFile(f"{name} does not match its hash")
    except (BadZipFile, zlib.error, EOFError, KeyError, ValueError) as error:
        raise CommandError(
            f"{source} is damaged, or no CloudScan backup: {error}. Nothing was restored."
        ) from error
    return manifest


def _check_fit(manifest: dict[str, Any]) -> None:
    if (vendor := manifest["database"]) != connection.vendor:
        raise CommandError(f"This is a backup of a {vendor} database. Set DATABASE_URL to match.")
    known = MigrationLoader(None).disk_migrations
    if any(tuple(migration) not in known for migration in manifest["migrations"]):
        raise CommandError("A newer version of CloudScan made this backup. Upgrade first.")
