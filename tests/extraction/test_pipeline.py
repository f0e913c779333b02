"""The whole engine with the shipped model."""

import json
import os
import subprocess
import sys
from io import BytesIO
from pathlib import Path

import pypdfium2 as pdfium
import pytest
from reportlab.pdfgen.canvas import Canvas

from extraction.classifiers import SHIPPED_WEIGHTS
from extraction.pipeline import extract
from extraction.ubl import to_ubl
from tests.extraction.postprocess.tagged import table, texts
from tests.extraction.records import invoice_with

SHARED = Path(__file__).parents[3] / "shared"

HEAD = """
Harbour Tools Ltd|||INVOICE
12 Quay Street
Bristol BS1 4DJ||Invoice number:|{number}
VAT No: GB 980 7806 84||Invoice date:|12 March 2026
||Due date:|11 April 2026
Bill to:||PO number:|PO-7731
Meadow Bakery Ltd
3 Mill Lane
Bath BA1 2QT

Description|Qty|Unit price|Amount
"""
ROWS = "Torque wrench|2|£45.00|£90.00\nSocket set|1|£60.00|£60.00\n"
FOOT = """
||Subtotal|£150.00
||VAT 20%|£30.00
||Total|£180.00

IBAN: GB82 WEST 1234 5698 7654 32
"""
HEADER = "number issue_date due_date order_id currency net_total tax_total tax_percent total"
EXPECTED = (
    "HT-1042",
    "2026-03-12",
    "2026-04-11",
    "PO-7731",
    "GBP",
    "150.00",
    "30.00",
    "20",
    "180.00",
)


def pdf(path, *pages):
    """Bars part the columns of a page."""
    canvas = Canvas(str(path))
    for page in pages:
        canvas.setFont("Helvetica", 10)
        for row, line in enumerate(page.split("\n")):
            for left, cell in zip((50, 280, 350, 470), line.split("|"), strict=False):
                canvas.drawString(left, 790 - 15 * row, cell)
        canvas.showPage()
    canvas.save()
    return path


def page(number="HT-1042"):
    return HEAD.format(number=number) + ROWS + FOOT


def test_a_text_pdf_is_read_without_ocr(tmp_path):
    invoice = extract(pdf(tmp_path / "a.pdf", page())).invoice
    assert texts(invoice, HEADER) == EXPECTED
    assert texts(invoice, "seller_name buyer_name seller_tax_id iban") == (
        "Harbour Tools Ltd", "Meadow Bakery Ltd", "GB 980 7806 84", "GB82 WEST 1234 5698 7654 32",
    )  # fmt: skip
    assert table(invoice.lines, "description quantity unit_price amount") == [
        ("Torque wrench", "2", "45.00", "90.00"),
        ("Socket set", "1", "60.00", "60.00"),
    ]
    assert invoice.confident
    assert not invoice.ocr


def test_a_sideways_scan_gives_the_same_values(tmp_path):
    picture = pdfium.PdfDocument(pdf(tmp_path / "a.pdf", page()))[0].render(2.5).to_pil()
    picture.rotate(90, expand=True).save(tmp_path / "scan.jpg")
    invoice = extract(tmp_path / "scan.jpg").invoice
    assert texts(invoice, HEADER) == EXPECTED
    assert invoice.ocr


def test_a_table_runs_over_pages_with_the_totals_on_the_third(tmp_path):
    first, second = ROWS.splitlines()
    pages = (
        HEAD.format(number="HT-1042") + first + "\n||Carried forward|£90.00",
        f"Description|Qty|Unit price|Amount\n||Brought forward|£90.00\n{second}",
        FOOT,
    )
    invoice = extract(pdf(tmp_path / "a.pdf", *pages)).invoice
    assert texts(invoice, HEADER) == EXPECTED
    assert table(invoice.lines, "amount") == [("90.00",), ("60.00",)]
    assert invoice.fields["total"].page == 3


def test_a_number_and_date_that_are_joined_come_apart(tmp_path):
    joined = page("4711/12.03.2026").replace("Invoice number:", "Invoice no./date:")
    joined = joined.replace("Invoice date:|12 March 2026", "")
    invoice = extract(pdf(tmp_path / "a.pdf", joined)).invoice
    assert texts(invoice, "number issue_date") == ("4711", "2026-03-12")


def test_negative_amounts_make_a_credit_note(tmp_path):
    invoice = extract(pdf(tmp_path / "a.pdf", page().replace("£", "-£"))).invoice
    assert texts(invoice, "document_type total") == ("credit_note", "180.00")


def test_two_invoices_in_one_file_are_never_confident(tmp_path):
    invoice = extract(pdf(tmp_path / "a.pdf", page(), page("HT-1043"))).invoice
    assert "several_invoices" in [flag.code for flag in invoice.flags]
    assert not invoice.confident


LETTER = """
Harbour Tools Ltd
12 Quay Street
Bristol BS1 4DJ

12 March 2026

Dear Ms Meadow,
We are moving to larger premises on 1 May 2026. Our telephone number stays 0117 496 0123.
Yours sincerely
"""


@pytest.mark.parametrize("text", [LETTER, ""], ids=["letter", "blank"])
def test_what_is_no_invoice_gives_empty_fields_and_a_flag(tmp_path, text):
    invoice = extract(pdf(tmp_path / "a.pdf", text)).invoice
    assert not invoice.fields
    assert "not_an_invoice" in [flag.code for flag in invoice.flags]


def test_embedded_xml_wins_and_a_different_page_is_flagged(tmp_path):
    stated = invoice_with(
        document_type="invoice", number="HT-1042", issue_date="2026-03-12", currency="GBP",
        net_total="250.00", tax_total="50.00", tax_percent="20", total="300.00",
    )  # fmt: skip
    hybrid = pdfium.PdfDocument(pdf(tmp_path / "a.pdf", page()))
    hybrid.new_attachment("Any Name.XML").set_data(to_ubl(stated))
    hybrid.save(content := BytesIO())
    (path := tmp_path / "hybrid.pdf").write_bytes(content.getvalue())
    invoice = extract(path).invoice
    assert invoice.text("total") == "300.00"
    assert [flag.code for flag in invoice.flags] == ["xml_mismatch"]
    assert extract(path, embedded_xml=False).invoice.text("total") == "180.00"


def run_extract(*arguments, folder):
    command = [sys.executable, "-m", "cloudscan_web", "extract", *map(str, arguments)]
    environment = {"CLOUDSCAN_DATA_DIR": str(folder / "data")}
    return subprocess.run(command, capture_output=True, text=True, env=os.environ | environment)


def test_the_command_does_the_rest_after_a_bad_file_and_needs_no_data_folder(tmp_path):
    (empty := tmp_path / "empty.pdf").touch()
    files = [empty, tmp_path / "missing.pdf", pdf(tmp_path / "a.pdf", page())]
    finished = run_extract("--jobs", 2, *files, folder=tmp_path)
    results = [json.loads(line) for line in finished.stdout.splitlines()]
    assert finished.returncode == 1
    assert [result["file"] for result in results] == list(map(str, files))
    assert ["error" in result for result in results] == [True, True, False]
    assert results[2]["fields"]["total"]["value"] == "180.00"
    assert results[2]["lines"][0]["description"] == "Torque wrench"
    assert not (tmp_path / "data").exists()


def test_the_shipped_model_is_small():
    assert SHIPPED_WEIGHTS.stat().st_size <= 15_000_000


needs_corpus = pytest.mark.skipif(not SHARED.is_dir(), reason="The corpus is not here")


@needs_corpus
def test_the_invoice_of_the_papers_figure_1():
    invoice = extract(SHARED / "cases" / "figure-1.pdf").invoice
    assert texts(invoice, HEADER) == (
        "722191", "2016-05-02", "2016-05-06", None, "DKK", "2000.00", "500.00", "25", "2500.00",
    )  # fmt: skip
    assert len(invoice.lines) == 6


# A little under the model card's figures, because processors round differently.
LEAST_SCORES = {
    "cloudscan8": 0.985, "szegedi7": 0.972, "header": 0.96, "perfect": 0.9, "lines": 0.957,
    "confident": 0.58,
}  # fmt: skip


@needs_corpus
def test_the_scores_on_the_text_pdfs_of_part_tune_have_not_fallen(tmp_path):
    corpus = SHARED / "invoices"
    labels = map(json.loads, (corpus / "labels.jsonl").read_text(encoding="utf-8").splitlines())
    names = [
        Path(each["file"]).name for each in labels if each["part"] == "tune" and not each["scanned"]
    ]
    files = [corpus / "files" / name for name in names]
    predictions = tmp_path / "predictions.jsonl"
    predictions.write_text(run_extract("--no-embedded-xml", *files, folder=tmp_path).stdout)
    scorer = [sys.executable, corpus / "score.py", predictions, "--part", "tune", "--json"]
    scores = json.loads(subprocess.check_output(scorer))["text"]
    assert {
        name: scores[name] for name, least in LEAST_SCORES.items() if scores[name] < least
    } == {}
    assert scores["confident_wrong"] <= 1
