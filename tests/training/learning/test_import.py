"""`import_accepted`, with files and ledgers as people have them."""

from datetime import date
from io import BytesIO, StringIO

import pypdfium2 as pdfium
import pytest
from django.core.management import CommandError, call_command
from openpyxl import Workbook

from extraction.tags import TAG_INDEX
from extraction.ubl import to_ubl
from review import actions
from review.models import Acceptance, Document, Party
from tests.extraction.ubl.examples import COMPLETE, example
from tests.review.seed import flag_codes, invoice_pdf
from tests.support.clerk import receive
from training.accepted import accepted_cases
from training.examples import BEGINS, UNKNOWN
from training.labelling import label

pytestmark = pytest.mark.django_db

PRINTED = {"issue_date": "2026-03-04", "net_total": "1000.00", "tax_total": "190.00"}
LEDGER = (
    "file,number,date,total,supplier\r\na.pdf,0042,2026-03-04,1190.00,Nordlicht Papier GmbH\r\n"
)


@pytest.fixture
def folder(tmp_path):
    (folder := tmp_path / "books").mkdir()
    (folder / "a.pdf").write_bytes(invoice_pdf(number="0042", total="1190.00", **PRINTED))
    return folder


def command(name, *arguments):
    call_command(name, *map(str, arguments), stdout=(output := StringIO()))
    return output.getvalue()


def imported(*arguments):
    return command("import_accepted", "--jobs", 1, *arguments)


def booked(*names):
    invoice = Acceptance.objects.get().invoice
    return tuple(map(invoice.text, names))


@pytest.mark.parametrize(
    "ledger",
    [
        LEDGER,
        "\ufeffKreditoren 2026\n\nDatei;Rechnungsnr.;Datum;Brutto;Konto\n"
        "C:\\Belege\\A.PDF;0042;04.03.2026;1.190,00 €;4711\nSumme;;;1.190,00\n",
        # No file names, and a date that only the page decides.
        'Invoice No\tDate\tAmount\n0042\t03/04/2026\t"1,190.00"\n',
    ],
)
def test_a_ledger_as_it_is_exported(folder, ledger):
    (folder / "ledger.csv").write_text(ledger, newline="")
    assert imported(folder).endswith("1 imported, 0 skipped.\n")
    assert booked("number", "issue_date", "total") == ("0042", "2026-03-04", "1190.00")


def test_a_workbook_with_a_column_of_its_own_name(folder):
    book = Workbook()
    book.active.append(["Bilag", "Date", "Total", "Cost center"])
    book.active.append(["0042", date(2026, 3, 4), 1190, "K7"])
    book.save(folder / "ledger.xlsx")
    with pytest.raises(CommandError, match="needs a column"):
        imported(folder)
    imported(folder, "--column", "number=Bilag")
    assert booked("number", "issue_date", "total") == ("0042", "2026-03-04", "1190.00")
    assert Acceptance.objects.get().ledger == {"cost_centre": "K7"}


def test_ubl_beside_a_document_inside_it_or_alone(tmp_path):
    (folder := tmp_path / "books").mkdir()
    (folder / "beside.PDF").write_bytes(invoice_pdf(**COMPLETE | {"number": "B-1"}))
    (folder / "Beside.xml").write_bytes(to_ubl(example(number="B-1")))
    hybrid = pdfium.PdfDocument(invoice_pdf(**COMPLETE | {"number": "H-2"}))
    hybrid.new_attachment("factur-x.xml").set_data(to_ubl(example(number="H-2")))
    hybrid.save(content := BytesIO())
    (folder / "hybrid.pdf").write_bytes(content.getvalue())
    (folder / "alone.xml").write_bytes(to_ubl(example(number="X-3")))

    assert imported(folder).endswith("3 imported, 0 skipped.\n")
    assert {each.number for each in Document.objects.all()} == {"B-1", "H-2", "X-3"}
    assert [each.key.fields["number"] for each in accepted_cases()] == [("B-1",), ("H-2",)]


def test_it_reports_what_it_skips_and_is_safe_to_run_twice(folder):
    for name in ("bad-date", "unlisted"):
        (folder / f"{name}.pdf").write_bytes(invoice_pdf())
    (folder / "empty.pdf").touch()
    (folder / "copy of a.pdf").write_bytes((folder / "a.pdf").read_bytes())
    rows = "bad-date.pdf,7,31.02.2026,5\ngone.pdf,8,,5\ncopy of a.pdf,0042,2026-03-04,1190.00\n"
    (folder / "ledger.csv").write_text(LEDGER + rows)

    said = imported(folder)
    assert "a.pdf: values from row 2\n" in said
    assert "bad-date.pdf: Row 3, issue date: “31.02.2026” is not a date" in said
    assert "copy of a.pdf: It is the same file as a.pdf" in said
    assert "empty.pdf: The file is empty" in said
    assert "unlisted.pdf: No row of the ledger" in said
    assert "Row 4 of the ledger: No document" in said
    again = imported(folder)
    assert "a.pdf: It is here already" in again and "Row 2" not in again
    assert Document.objects.count() == 1


def test_imports_feed_suppliers_and_duplicates_and_are_not_new(folder):
    (folder / "ledger.csv").write_text(LEDGER)
    imported(folder)
    assert Party.objects.get().name == "Nordlicht Papier GmbH"
    rescanned = receive(invoice_pdf(number="0042", total="1190.00", order_id="7", **PRINTED))
    assert "duplicate" in flag_codes(rescanned)
    assert rescanned.reading.recalled_from != []
    with pytest.raises(CommandError, match=r"(?i)nothing"):
        command("export", "--new")


def test_what_the_ledger_does_not_cover_or_the_page_does_not_show_teaches_nothing(folder):
    (folder / "ledger.csv").write_text(LEDGER.replace("Nordlicht Papier", "NLP Nord"))
    assert "not on the page: seller_name" in imported(folder)
    (case,) = accepted_cases()
    labels = label(case.features, case.key).labels
    assert BEGINS in labels[:, TAG_INDEX["number"]]
    for tag in ("seller_name", "due_date", "iban", "lines.amount"):
        assert set(labels[:, TAG_INDEX[tag]]) == {UNKNOWN}


def test_an_import_with_few_values_can_be_opened_undone_and_downloaded(folder, admin, admin_client):
    (folder / "ledger.csv").write_text("file,total\na.pdf,1190.00\n")
    imported(folder)
    document = Document.objects.get()
    for path in ("/?tab=accepted", f"/documents/{document.pk}/", f"/api/documents/{document.pk}/"):
        assert admin_client.get(path).status_code == 200
    for kind in ("csv", "xlsx", "ubl"):
        command("export", "--format", kind, "--output", folder.parent / kind)
    assert "1190.00" in (folder.parent / "csv").read_text()
    assert actions.undo(document, user=admin).status == "review"
    assert not list(accepted_cases())
