"""Splitting a file, opening a locked one, and highlighting."""

from dataclasses import replace
from io import BytesIO

import numpy as np
import pypdfium2 as pdfium
import pytest
from pypdf import PdfReader, PdfWriter

from extraction.document import Box
from extraction.invoice import Invoice, Value
from review import actions
from review.models import Document, UnlockedCopy
from tests.review.program import refusal
from tests.review.seed import invoice_pdf, locked, seed_invoice, stapled
from tests.review.test_e_invoices import hybrid, stated


def test_a_proposed_split_makes_a_document_of_each_invoice(api, run_tasks):
    numbers = ["INV-2041", "INV-2057", "INV-2063"]
    pdf = stapled(*(invoice_pdf(number=number) for number in numbers))
    (whole,) = api.upload(pdf, "stack.pdf")
    run_tasks()
    read = api.document(whole["id"])
    assert (read["proposed_split"], read["confident"]) == ([1, 2, 3], False)

    made = api.act(f"documents/{whole['id']}/split").json()
    run_tasks()
    parts = [api.document(each["id"]) for each in made]
    assert [part["fields"]["number"]["value"] for part in parts] == numbers
    assert [part["flags"] for part in parts] == [[], [], []]
    assert parts[1]["name"] == "stack (page 2).pdf"
    assert len(pdfium.PdfDocument(api.fetch(f"documents/{parts[1]['id']}/pdf/"))) == 1
    assert api.fetch(f"documents/{parts[1]['id']}/file/") == pdf
    assert api.document(whole["id"])["status"] == "rejected"


def test_the_clerk_can_split_elsewhere_and_again(api, admin, run_tasks):
    pdf = stapled(*(invoice_pdf(number=f"INV-30{page}") for page in (1, 2, 3)))
    (whole,) = api.upload(pdf)
    run_tasks()
    for wrong in ([], [1], [4], [0, 2]):
        assert refusal(api.act(f"documents/{whole['id']}/split", starts=wrong)) == (400, "invalid")
    _, rest = api.act(f"documents/{whole['id']}/split", starts=[2]).json()
    assert refusal(api.act(f"documents/{whole['id']}/split", starts=[2])) == (409, "wrong_state")
    actions.delete(Document.objects.get(pk=whole["id"]), user=admin)
    run_tasks()
    _, last = api.act(f"documents/{rest['id']}/split", starts=[2]).json()
    run_tasks()
    assert api.document(last["id"])["fields"]["number"]["value"] == "INV-303"
    assert last["name"] == "invoice (page 3).pdf"


def test_a_password_opens_a_pdf_and_leaves_the_original_locked(
    api, admin, run_tasks, django_capture_on_commit_callbacks
):
    pdf = locked(hybrid(stated(order_id="ONLY-IN-XML")), " sésame ")
    (made,) = api.upload(pdf)
    url = f"documents/{made['id']}"
    run_tasks()
    assert api.document(made["id"])["error"]["code"] == "needs_password"
    assert refusal(api.act(f"{url}/unlock", password="sesame")) == (400, "invalid")
    assert api.act(f"{url}/unlock", password=" sésame ").json()["status"] == "queued"
    run_tasks()
    assert api.document(made["id"])["fields"]["order_id"]["value"] == "ONLY-IN-XML"
    assert not PdfReader(BytesIO(api.fetch(f"{url}/pdf/"))).is_encrypted
    assert api.fetch(f"{url}/file/") == pdf

    with django_capture_on_commit_callbacks(execute=True):
        actions.delete(Document.objects.get(), user=admin)
    assert not UnlockedCopy.objects.exists()


@pytest.mark.parametrize("rotation", [0, 90, 180, 270])
def test_a_highlight_lies_where_the_viewer_shows_the_value(api, rotation):
    writer = PdfWriter()
    page = writer.add_blank_page(400, 600).rotate(rotation)
    page.cropbox.lower_left = (30, 50)
    writer.write(file := BytesIO())
    total = Value("5.00", page=1, box=Box(0.1, 0.2, 0.4, 0.3))
    invoice = Invoice({"total": total, "number": replace(total, page=9)})
    pdf = api.fetch(f"documents/{seed_invoice(invoice, file=file.getvalue()).pk}/highlighted/")

    (note,) = PdfReader(BytesIO(pdf)).pages[0].annotations
    assert note.get_object()["/Contents"] == "Total incl. tax: 5.00"
    picture = pdfium.PdfDocument(pdf)[0].render().to_pil().convert("L")
    down, across = np.nonzero(np.asarray(picture) < 250)
    edges = np.array([across.min(), down.min(), across.max(), down.max()]) / (picture.size * 2)
    assert edges == pytest.approx(total.box, abs=0.01)
