from io import BytesIO

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from openpyxl import Workbook

from review import actions
from review.content import current_entry
from review.models import Supplier
from review.suppliers import import_suppliers
from tests.review.program import Program, refusal
from tests.review.seed import IBAN, OTHER_IBAN, flag_codes, seed

TABLE = [
    ["Kreditoren 2026"],
    ["Lieferant", "USt-IdNr.", "IBAN", "Kreditorennummer"],
    ["Nordlicht Papier GmbH", "de 136 695 976", IBAN.lower(), "0070001"],
]
TEXT = "\r\n".join(map(";".join, TABLE))


def workbook():
    book = Workbook()
    for row in TABLE:
        book.active.append(row)
    book.save(buffer := BytesIO())
    return buffer.getvalue()


def send(client, content, url="/api/suppliers/import/"):
    return client.post(url, {"file": SimpleUploadedFile("list", content)})


@pytest.mark.parametrize("content", [TEXT.encode("utf-8-sig"), workbook()], ids=["csv", "xlsx"])
def test_an_imported_supplier_is_known_with_its_account_and_code(admin, content):
    api = Program(admin)
    for created in (1, 0):
        report = send(api, content).json()
        assert report == {"created": created, "updated": 1 - created, "skipped": [], "warnings": []}
    (supplier,) = api.get("/api/suppliers/?q=nordlicht").json()["results"]
    assert [each["trusted"] for each in supplier["accounts"]] == [True]

    usual, diverted = seed(seller_name="Nordlicht"), seed(iban=OTHER_IBAN)
    assert (flag_codes(usual), flag_codes(diverted)) == ([], ["account_changed"])
    assert current_entry(usual).ledger == {"vendor_code": "0070001"}


def test_each_bad_row_is_named_and_the_rest_is_taken(admin):
    rows = ["Name,VAT no,IBAN,Bank account", "Good,DE136695976,n/a,", ",DE1,,", "Typo,,DE89 37,"]
    rows += ["Rounded,,,1.23457E+11", "Good,ATU13585627,,"]
    report = import_suppliers(BytesIO("\n".join(rows).encode()), user=admin)
    assert [each.name for each in Supplier.objects.all()] == ["Good"]
    causes = ("3: The name", "4: The IBAN", "5: A spreadsheet", "6: Good is known")
    assert all(cause in text for cause, text in zip(causes, report.skipped, strict=True))


@pytest.mark.parametrize("code", ["4 000", "4,000", "4.000", "4000.0"])
def test_a_code_that_looks_like_a_formatted_number_is_kept_and_named(admin, code):
    report = import_suppliers(BytesIO(f"Name;GL account\nAcme;{code}".encode()), user=admin)
    assert Supplier.objects.get().ledger == {"expense_account": code}
    assert f"Row 2: the expense account “{code}”" in report.warnings[0]


def test_an_import_does_not_vouch_for_an_account_in_doubt(admin):
    actions.accept(seed(), user=admin)
    actions.accept(seed(iban=OTHER_IBAN), user=admin, confirm=["account_changed"])
    import_suppliers(BytesIO(TEXT.replace(IBAN.lower(), OTHER_IBAN).encode()), user=admin)
    assert flag_codes(seed(iban=OTHER_IBAN)) == ["account_changed"]


def test_only_an_admin_imports(api, admin_client):
    assert refusal(send(api, TEXT.encode())) == (403, "not_allowed")
    page = "/admin/review/supplier/import/"
    assert "No column has the heading “name”" in send(admin_client, b"a,b\n1,2", page).text
    assert "1 new, 0 known already" in send(admin_client, TEXT.encode(), page).text
