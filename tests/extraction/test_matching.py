import pytest

from extraction.fields import FIELDS
from extraction.matching import Finder
from tests.support.typed_pages import typed


def found(page, name, value, ocr=False):
    features = typed(page, ocr=ocr)
    finder = Finder(features.tokens, features.conventions)
    return [match.text for match in finder.find(FIELDS[name], value)]


@pytest.mark.parametrize(
    ("page", "name", "value", "texts"),
    [
        ("Invoice 16 2054", "number", "162054", ["16 2054"]),
        ("Invoice 162054", "number", "16 2054", ["162054"]),
        ("Invoice Nr.4711, thanks", "number", "4711", ["4711,"]),
        ("No 100   price 1.00", "number", "100", ["100"]),
        ("No INV-001", "number", "inv001", ["INV-001"]),
        ("No 47112", "number", "4711", []),
        ("Total Amount: 12 200 USD", "total", "12200.00", ["12 200"]),
        ("Total -119,00   paid 119,00 €", "total", "119.00", ["-119,00", "119,00"]),
        ("Fecha 2 de mayo de 2016", "issue_date", "2016-05-02", ["2 de mayo de 2016"]),
        ("Date May 2, 2016", "issue_date", "2016-05-02", ["May 2, 2016"]),
        ("Total $5.00", "currency", "AUD", ["$5.00"]),
        ("VAT 19,0 %", "tax_percent", "19", ["19,0"]),
        ("rue de Lille   DE", "seller_country", "DE", ["DE"]),
        ("Müller & Söhne GmbH", "seller_name", "MULLER & SOHNE GMBH", ["Müller & Söhne GmbH"]),
        ("IBAN DE89 3704 0044 0532 0130 00", "iban", "DE89370400440532013000",
         ["DE89 3704 0044 0532 0130 00"]),
        ("Invoice", "document_type", "invoice", []),
        ("- - -", "seller_name", "-", []),
    ],
)  # fmt: skip
def test_a_value_is_found_in_any_spelling(page, name, value, texts):
    assert found(page, name, value) == texts


def test_the_papers_misread_amount_is_found_on_a_scan():
    assert found("Total 100,0o", "total", "100.00", ocr=True) == ["100,0o"]


def test_a_misread_iban_is_found_only_where_the_parser_mends_it():
    page, iban = "IBAN DE89 37O4 0044 0532 0130 00", "DE89370400440532013000"
    assert found(page, "iban", iban, ocr=True) == ["DE89 37O4 0044 0532 0130 00"]
    assert found(page, "iban", iban) == []


def test_a_date_is_found_though_the_document_seems_to_write_dates_the_other_way_round():
    page = "Date 02/05/2016   Shipped 25/04/2016"
    assert found(page, "issue_date", "2016-02-05") == ["02/05/2016"]


def test_the_documents_own_date_order_comes_first():
    page = "Date 02/05/2016   Due 05/02/2016   Shipped 25/04/2016"
    assert found(page, "issue_date", "2016-05-02") == ["02/05/2016"]


def test_a_name_is_followed_onto_the_next_line_past_another_column():
    page = """
        Northern Light      Date 2 May 2016
        Trading Ltd         Page 1
    """
    name = "Northern Light Trading Ltd"
    assert found(page, "seller_name", name) == [name]
