"""E-invoices on their whole way: uploaded, read, shown, accepted and written out."""

from base64 import b64encode
from io import BytesIO

import pypdfium2 as pdfium
import pytest

from extraction.ubl import read_e_invoice, to_ubl
from review import actions, printout
from tests.extraction.records import invoice_with
from tests.extraction.ubl.test_reader import OFFICIAL, assert_says_the_same
from tests.review.seed import OTHER_IBAN, invoice_pdf, plain_fields, seed

FIELDS = plain_fields()
PRINTED = invoice_pdf(**FIELDS)


def stated(**changes):
    return to_ubl(invoice_with(**FIELDS | changes))


def hybrid(xml):
    pdf = pdfium.PdfDocument(PRINTED)
    pdf.new_attachment("Anything.XML").set_data(xml)
    pdf.save(buffer := BytesIO())
    return buffer.getvalue()


def with_attachment(xml, pdf=PRINTED):
    reference = (
        b"<cac:AdditionalDocumentReference><cac:Attachment><cbc:EmbeddedDocumentBinaryObject>%s"
        b"</cbc:EmbeddedDocumentBinaryObject></cac:Attachment></cac:AdditionalDocumentReference>"
    )
    party = b"<cac:AccountingSupplierParty>"
    return xml.replace(party, reference % b64encode(pdf) + party)


@pytest.fixture
def read(api, run_tasks):
    def read(content):
        (made,) = api.upload(content, "invoice")
        run_tasks()
        return api.document(made["id"])

    return read


def shown_text(api, document):
    pdf = pdfium.PdfDocument(api.fetch(f"documents/{document['id']}/pdf/"))
    return " ".join(" ".join(page.get_textpage().get_text_range().split()) for page in pdf)


@pytest.mark.parametrize("path", OFFICIAL, ids=lambda path: path.name)
def test_the_official_examples_pass_through_unchanged(api, read, path):
    document = read(path.read_bytes())
    confirm = [flag["code"] for flag in document["flags"]]
    assert api.act(f"documents/{document['id']}/accept", confirm=confirm).status_code == 200
    xml = api.fetch(f"documents/{document['id']}/ubl/")
    came_in = read_e_invoice(path.read_bytes())

    assert_says_the_same(xml, path.read_bytes())
    assert came_in.text("number") in shown_text(api, document)


@pytest.mark.parametrize("attached", [None, b"%PDF-1.4 cut short"])
def test_bare_xml_is_shown_as_a_readable_page(api, read, attached):
    xml = stated(seller_name="Łódź <b> & Σα")
    xml = with_attachment(xml, attached) if attached else xml
    document = read(xml)
    assert (document["status"], document["e_invoice"], document["flags"]) == ("review", True, [])
    for text in ("Łódź <b> & Σα", FIELDS["number"], FIELDS["total"]):
        assert text in shown_text(api, document)
    assert api.fetch(f"documents/{document['id']}/file/") == xml


def test_a_readable_page_says_what_it_leaves_out(api, read, monkeypatch):
    monkeypatch.setattr(printout, "MAX_ROWS", 2)
    document = read(stated(lines=[{"description": "W" * 4000, "amount": "1.00"}] * 5))
    assert len(document["lines"]) == 5
    assert "The form has 3 more." in shown_text(api, document)


def test_xml_is_shown_as_the_pdf_that_it_carries(api, read):
    document = read(with_attachment(stated()))
    assert api.fetch(f"documents/{document['id']}/pdf/") == PRINTED
    assert (document["flags"], document["fields"]["total"]["page"]) == ([], 1)


@pytest.mark.parametrize("pack", [hybrid, with_attachment])
def test_a_page_with_another_total_and_account_is_flagged(read, pack):
    sums = {"net_total": "1.00", "tax_total": "0.19", "total": "1.19"}
    document = read(pack(stated(iban=OTHER_IBAN, **sums)))
    assert document["fields"]["total"]["value"] == "1.19"
    total, account = (f["message"] for f in document["flags"] if f["code"] == "xml_mismatch")
    assert total == f"The total is 1.19 in the XML, but {FIELDS['total']} on the page."
    assert "GB82" in account and "DE89" in account


def test_an_e_invoice_that_we_sent_keeps_its_parties(read, clerk):
    actions.accept(seed(buyer_name="Us Ltd"), user=clerk)
    document = read(stated(seller_name="Us Ltd", seller_tax_id=None))
    assert document["fields"]["seller_name"]["value"] == "Us Ltd"
    assert "own_company" in [flag["code"] for flag in document["flags"]]


def test_entities_are_refused_and_no_file_is_read(read, tmp_path):
    (secret := tmp_path / "secret").write_text("hidden-text")
    laughs = "".join(f'<!ENTITY e{n} "{f"&e{n - 1};" * 10}">' for n in range(1, 10))
    body = stated(number="HERE").decode().partition("?>")[2].replace("HERE", "&e9;")
    for doctype, xml in (
        (f'[<!ENTITY e9 SYSTEM "{secret.as_uri()}">]', body),
        (f'[<!ENTITY e0 "ha">{laughs}]', body),
        (f'[<!ENTITY e0 "ha">{laughs}]', body.replace('"EUR"', '"&e9;"')),
    ):
        document = read(f"<!DOCTYPE Invoice {doctype}>{xml}".encode())
        assert document["status"] == "failed"
        assert "hidden-text" not in str(document)
