import csv
from decimal import Decimal
from io import BytesIO, StringIO
from zipfile import ZipFile

import pytest
from django.core.management import CommandError, call_command
from django.urls import reverse

from review import actions, downloads, exports
from review.models import Document
from tests.review.seed import OTHER_IBAN, fresh, seed

NO_SUMS = {"net_total": None, "tax_total": None}


def accepted(user, **fields):
    return actions.accept(seed(**fields), user=user, confirm=["account_changed"])


def rows(text):
    return list(csv.DictReader(StringIO(text, newline="")))


def printed_rows():
    call_command("export", "--format", "csv", stdout=(output := StringIO()))
    return rows(output.getvalue())


def test_a_column_of_totals_sums_to_what_is_owed(clerk, monkeypatch):
    monkeypatch.setattr(exports, "CHUNK", 1)
    accepted(clerk, total="100.00", **NO_SUMS)
    accepted(clerk, total="30.50", document_type="credit_note", **NO_SUMS)
    seed()
    assert sum(Decimal(row["total"]) for row in printed_rows()) == Decimal("69.50")
    assert not Document.objects.exclude(exported_at=None).exists()


def test_text_stays_text(clerk):
    accepted(clerk, seller_name='=SUM(A1), "Ærø"', number="00012345678901234567", order_id="-1+2")
    (row,) = printed_rows()
    assert row["seller_name"] == '\'=SUM(A1), "Ærø"'
    assert (row["number"], row["order_id"]) == ("00012345678901234567", "'-1+2")


def test_an_unverified_account_is_marked_in_both_formats(clerk):
    documents = [accepted(clerk), accepted(clerk, iban=OTHER_IBAN)]
    assert [row["account_unverified"] for row in printed_rows()] == ["", "yes"]
    marked = [b"not been verified" in downloads.ubl(each).getvalue() for each in documents]
    assert marked == [False, True]


def test_the_command_writes_files(clerk, tmp_path):
    document = accepted(clerk, number="../A/7")
    call_command("export", "--format", "csv", "--output", tmp_path / "a.csv")
    call_command("export", "--format", "ubl", "--output", tmp_path / "a.zip")
    assert (tmp_path / "a.csv").read_bytes().startswith(b"\xef\xbb\xbfid,")
    with ZipFile(tmp_path / "a.zip") as archive:
        assert b">../A/7<" in archive.read(f"{document.pk}-nordlicht-papier-gmbh-a7.xml")


def test_an_export_with_nowhere_to_go_marks_nothing(clerk, tmp_path):
    document = accepted(clerk)
    with pytest.raises(CommandError, match="No such file"):
        call_command("export", "--new", "--output", tmp_path / "missing" / "a.csv")
    with pytest.raises(CommandError, match="--output"):
        call_command("export", "--new", "--format", "ubl")
    assert fresh(document).exported_at is None


def test_the_inbox_exports_the_selection_or_else_the_search(clerk, clerk_client):
    first, _ = accepted(clerk, number="ALPHA"), accepted(clerk, number="BETA")
    url = reverse("inbox-export")
    found = clerk_client.post(f"{url}?q=beta", {"action": "csv"}).getvalue().decode("utf-8-sig")
    assert [row["number"] for row in rows(found)] == ["BETA"]
    selected = clerk_client.post(url, {"action": "ubl", "ids": [first.pk, seed().pk]})
    assert len(ZipFile(BytesIO(selected.getvalue())).namelist()) == 2


@pytest.mark.parametrize("kind", ["csv", "ubl"])
def test_only_an_accepted_invoice_downloads(clerk, clerk_client, kind):
    document = seed(number="SEVEN")
    url = reverse(f"document-{kind}", args=[document.pk])
    assert clerk_client.get(url).url == document.get_absolute_url()
    actions.accept(document, user=clerk)
    assert b"SEVEN" in clerk_client.get(url).getvalue()
