import errno
import time
from unittest.mock import Mock

import pytest

from extraction.reading import limits
from review import storage
from review.errors import StorageError, TooLargeError
from review.management.commands.relay import run_round
from review.models import Document, SourceFault
from review.sources import folder
from review.sources.folder import Folder
from tests.review.seed import flag_codes, invoice_pdf

PDF = invoice_pdf()


@pytest.fixture
def root(db, tmp_path, monkeypatch):
    monkeypatch.setattr(folder, "SETTLE_SECONDS", 0)
    (tmp_path / "scans").mkdir()
    return tmp_path / "scans"


def watch(root):
    """The first round only notes what is there."""
    watched = Folder(root)
    watched.collect()
    watched.collect()


def names():
    return list(Document.objects.order_by("pk").values_list("name", flat=True))


def test_files_are_taken_once_and_put_away(root, tmp_path):
    (root / "may").mkdir()
    for name in ("a.pdf", "may/b.pdf", ".hidden.pdf", "c.pdf.part", "../outside.pdf"):
        (root / name).write_bytes(PDF)
    (root / "link.pdf").symlink_to(tmp_path / "outside.pdf")
    watch(root)
    watch(root)
    assert names() == ["a.pdf", "b.pdf"]
    assert (root / "taken/may/b.pdf").read_bytes() == PDF
    assert not (root / "a.pdf").exists()


def test_the_same_bytes_again_are_a_new_flagged_document(root, run_tasks):
    for _ in range(2):
        (root / "a.pdf").write_bytes(PDF)
        watch(root)
        # The file system's clock has a grain.
        time.sleep(0.02)
    run_tasks()
    assert "duplicate" in flag_codes(Document.objects.latest("pk"))
    assert sorted(path.name for path in (root / "taken").iterdir()) == ["a (2).pdf", "a.pdf"]


def test_a_file_that_grows_waits(root):
    watched = Folder(root)
    with (root / "a.tif").open("wb", buffering=0) as file:
        for _ in range(3):
            file.write(b"II*\x00")
            watched.collect()
    assert names() == []
    watched.collect()
    assert names() == ["a.tif"]


@pytest.mark.parametrize(
    "content", [PDF, b"\xff\xd8\xff a photo \xff\xd9", b"<Invoice>of some length</Invoice>"]
)
def test_a_file_without_its_ending_waits_through_a_pause(root, content):
    for length in (0, len(content) // 2):
        (root / "a").write_bytes(content[:length])
        watch(root)
    assert names() == []
    (root / "a").write_bytes(content)
    watch(root)
    assert names() == ["a"]


def test_a_file_stays_until_its_copy_is_durable(root, monkeypatch):
    (root / "a.pdf").write_bytes(PDF)
    with monkeypatch.context() as patch, pytest.raises(StorageError):
        patch.setattr(storage, "store", Mock(side_effect=OSError(errno.ENOSPC, "Disk full")))
        watch(root)
    assert (names(), (root / "a.pdf").exists()) == ([], True)
    watch(root)
    assert names() == ["a.pdf"]


def test_a_file_that_was_taken_but_not_moved_is_not_taken_again(root):
    (root / "a.pdf").write_bytes(PDF)
    (root / "taken").symlink_to("nowhere")
    with pytest.raises(FileExistsError):
        watch(root)
    (root / "taken").unlink()
    watch(root)
    assert (names(), (root / "taken/a.pdf").exists()) == (["a.pdf"], True)


def test_a_file_past_the_limit_is_named_and_holds_up_no_other(root, monkeypatch):
    monkeypatch.setattr(limits, "MAX_BYTES", len(PDF))
    (root / "a-large.pdf").write_bytes(PDF * 2)
    (root / "b.pdf").write_bytes(PDF)
    with pytest.raises(TooLargeError, match="a-large"):
        watch(root)
    assert names() == ["b.pdf"]


def test_admins_are_told_while_the_folder_is_missing(root, admin_client):
    job = Folder(root / "unmounted").collect
    run_round("watched folder", job)
    assert "The watched folder is failing" in admin_client.get("/").text
    (root / "unmounted").mkdir()
    run_round("watched folder", job)
    assert not SourceFault.objects.exists()
