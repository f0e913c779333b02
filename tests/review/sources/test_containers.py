import struct
from zipfile import ZIP_BZIP2

import pytest

from extraction.reading import limits
from review.models import Document
from review.sources import containers
from tests.review.seed import invoice_pdf
from tests.review.sources.parcels import mail, zipped

PDF = invoice_pdf()


def outcomes(made):
    return [(each["name"], (each["error"] or {}).get("code")) for each in made]


def test_an_archive_gives_its_files_without_the_litter(api):
    litter = {"__MACOSX/._a.pdf": b"x", "may/": b"", "may/.DS_Store": b"x", "Thumbs.db": b"x"}
    files = {"may/Kørsel.pdf": PDF, "notes.txt": b"Hello", "more.zip": zipped({"b.pdf": PDF})}
    made = api.upload(zipped(litter | files), "may.ZIP")
    assert outcomes(made) == [("Kørsel.pdf", None), ("notes.txt", "unsupported"), ("b.pdf", None)]
    assert api.fetch(f"documents/{made[0]['id']}/file/") == PDF
    note = api.document(made[2]["id"])["history"][0]["note"]
    assert note == "From the archive “more.zip”. From the archive “may.ZIP”."


def test_a_mail_gives_its_attachments_but_not_its_logo(api):
    forwarded = mail({"Rechnung März.pdf": PDF, "b.zip": zipped({"b.pdf": PDF})}, "Rechnung März")
    forwarded.add_attachment(b"\x89PNG\r\n", "image", "png", cid="<logo>", filename="logo.png")
    forwarded.add_attachment(b"0", "application", "pkcs7-signature", filename="smime.p7s")
    outer = mail({})
    outer.add_attachment(forwarded)
    assert outcomes(api.upload(bytes(outer), "fw.eml")) == [
        ("Rechnung März.pdf", None),
        ("b.pdf", None),
    ]


def test_paths_in_an_archive_are_only_names(api, tmp_path):
    names = ["../../escape.pdf", f"{tmp_path}/escape.pdf", "C:\\Users\\..\\escape.pdf"]
    assert outcomes(api.upload(zipped(dict.fromkeys(names, PDF)))) == [("escape.pdf", None)] * 3
    (stored,) = [path for path in tmp_path.rglob("*") if path.is_file()]
    assert stored.name == Document.objects.first().sha256


def nested(depth):
    return zipped({"inner.zip": nested(depth - 1)}) if depth else PDF


def understating():
    """The directory claims ten bytes for a member of a million."""
    archive = bytearray(zipped({"a.pdf": bytes(1_000_000)}))
    struct.pack_into("<I", archive, archive.index(b"PK\x01\x02") + 24, 10)
    return bytes(archive)


REFUSED = {
    "empty": (zipped({}), "empty"),
    "cut short": (zipped({"a.pdf": PDF})[:-30], "damaged"),
    "office": (zipped({"[Content_Types].xml": b"<a/>"}), "unsupported"),
    "deep": (nested(5), "too_deep"),
    "many files": (zipped({f"{n}.pdf": b"" for n in range(11)}), "too_large"),
    "many folders": (zipped({f"{n}/": b"" for n in range(101)}), "too_large"),
    "many bytes": (zipped({f"{n}.pdf": bytes(90_000) for n in range(3)}), "too_large"),
    "large member": (zipped({"a.pdf": bytes(150_000)}), "not_unpacked"),
    "false size": (understating(), "not_unpacked"),
    "bzip2": (zipped({"a.pdf": PDF}, ZIP_BZIP2), "not_unpacked"),
    "bare mail": (bytes(mail({})), "no_attachment"),
}


@pytest.mark.parametrize(("content", "code"), REFUSED.values(), ids=REFUSED)
def test_what_cannot_be_unpacked_is_kept_as_one_failed_document(api, monkeypatch, content, code):
    monkeypatch.setattr(containers, "MAX_FILES", 10)
    monkeypatch.setattr(containers, "MAX_UNPACKED_BYTES", 200_000)
    monkeypatch.setattr(limits, "MAX_BYTES", 100_000)
    (made,) = api.upload(content, "parcel")
    assert (made["status"], made["error"]["code"]) == ("failed", code)
    assert code == "too_deep" or api.fetch(f"documents/{made['id']}/file/") == content


def test_one_damaged_member_does_not_cost_the_others(api):
    archive = zipped({"bad.pdf": b"%PDF spoilt", "good.pdf": PDF}, compression=0)
    made = api.upload(archive.replace(b"spoilt", b"SPOILT"), "a.zip")
    assert outcomes(made) == [("good.pdf", None), ("a.zip", "not_unpacked")]
    assert "bad.pdf" in made[1]["error"]["message"]
