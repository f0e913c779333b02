import csv
from datetime import datetime
from decimal import Decimal
from hashlib import sha256
from io import BytesIO, StringIO
from zipfile import ZipFile

import pytest
from django.core.management import CommandError, call_command
from django.urls import reverse
from openpyxl import load_workbook

from review import actions, downloads, exports
from review.models import Document
from tests.review.seed import OTHER_IBAN, fresh, seed

NO_SUMS = {"net_total": None, "tax_total": None}


def accepted(user, **fields):
    return actions.accept(seed(**fields), user=user, confirm=["account_changed"])


def rows(text):
    return list(csv.DictReader(StringIO(text, newline="")))


def printed_rows(*options):
    call_command("export", "--format", "csv", *options, stdout=(output := StringIO()))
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


@pytest.mark.parametrize("name", ["a;=1+1;", 'a,"=1+1', "a;@SUM(1)", "a;-2+cmd|x", "+1", "@x"])
@pytest.mark.parametrize("dialect", ["english", "continental"])
def test_no_formula_begins_even_under_the_other_dialect(api, clerk, name, dialect):
    accepted(clerk, seller_name=name)
    text = api.get(f"/api/documents/export/?dialect={dialect}").getvalue().decode()
    for separator in ",;":
        cells = [cell for row in csv.reader(StringIO(text), delimiter=separator) for cell in row]
        assert not [cell for cell in cells if cell.lstrip('"').startswith(("=", "+", "-", "@"))]


def test_the_continental_dialect_has_semicolons_and_decimal_commas(api, clerk):
    accepted(clerk, total="1234.50", document_type="credit_note", order_id="1.5", **NO_SUMS)
    text = api.get("/api/documents/export/?dialect=continental").getvalue().decode("utf-8-sig")
    (row,) = csv.DictReader(StringIO(text), delimiter=";")
    assert (row["total"], row["order_id"]) == ("-1234,50", "1.5")


def test_a_workbook_has_text_numbers_and_dates(api, clerk):
    fields = {"number": "00012345678901234567", "seller_name": "=1+Ærø", "order_id": "<r>&</r>"}
    dates = {"issue_date": "2026-03-04", "due_date": None, "delivery_date": "0001-01-01"}
    accepted(clerk, total="30.50", document_type="credit_note", **fields, **dates, **NO_SUMS)
    sheet = load_workbook(BytesIO(api.get("/api/documents/export/?format=xlsx").getvalue())).active
    cells = {heading.value: cell for heading, cell in zip(*sheet.rows, strict=True)}
    for name, text in (fields | {"delivery_date": "0001-01-01"}).items():
        assert (cells[name].value.strip(), cells[name].data_type) == (text, "s")
    assert (cells["total"].value, cells["total"].number_format) == (-30.5, "0.00")
    assert cells["issue_date"].value == datetime(2026, 3, 4)


def test_rows_of_lines_sum_like_rows_of_invoices(clerk):
    lines = [{"description": "A", "amount": "60.00"}, {"description": "B", "amount": "40.00"}]
    sums = {"net_total": "100.00", "tax_total": "19.00", "total": "119.00"}
    accepted(clerk, lines=lines, document_type="credit_note", **sums)
    accepted(clerk, **sums)
    found = printed_rows("--rows", "line")
    assert [(row["line_amount"], row["total"]) for row in found] == [
        ("-60.00", "-119.00"),
        ("-40.00", ""),
        ("100.00", "119.00"),
    ]


def test_saved_columns_shape_an_export(api, clerk):
    accepted(clerk, number="7", total="5.00", **NO_SUMS)
    columns = [{"name": "total", "heading": "=Betrag"}, {"name": "number"}]
    layout = api.act("layouts", name="Ledger", columns=columns).json()
    assert printed_rows("--layout", "Ledger") == [{"'=Betrag": "5.00", "number": "7"}]
    for wrong in ([], [{"name": "line_amount"}], [{"name": "nothing"}]):
        assert api.act("layouts", name="Other", columns=wrong).status_code == 400
    assert api.delete(f"/api/layouts/{layout['id']}/").status_code == 204
    with pytest.raises(CommandError, match="No saved choice"):
        printed_rows("--layout", "Ledger")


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
        original = archive.read(f"originals/{document.pk}-nordlicht-papier-gmbh-a7.pdf")
    assert sha256(original).hexdigest() == document.sha256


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
