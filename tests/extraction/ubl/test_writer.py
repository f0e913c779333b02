import pytest
from lxml import etree

from extraction.invoice import Invoice
from extraction.ubl import codes, conformance, from_xml, rules, to_ubl
from tests.extraction.records import plain
from tests.extraction.ubl.examples import TWO_RATES, TWO_ROWS, UNTAXED, example, line
from tests.support.ubl import EN16931_RULES, PEPPOL_RULES, assert_valid_ubl, texts


def written(claim="Peppol BIS 3", **changes):
    invoice = example(**changes)
    xml = to_ubl(invoice)
    assert conformance(invoice).claim == claim, conformance(invoice)
    assert assert_valid_ubl(xml) == claim
    return xml


def totals(xml):
    [element] = etree.fromstring(xml).iterfind("{*}LegalMonetaryTotal")
    return {etree.QName(each).localname.removesuffix("Amount"): each.text for each in element}


def test_without_lines_there_is_one_summary_line_for_each_rate():
    xml = written(**TWO_RATES, taxes=TWO_ROWS)

    assert texts(xml, "InvoiceLine/Item/Name") == ["Total at 20% tax", "Total at 10% tax"]
    assert texts(xml, "InvoiceLine/LineExtensionAmount") == ["100.00", "50.00"]


def test_every_field_comes_back():
    more = {
        "delivery_date": "2026-03-01",
        "customer_number": "K-9",
        "original_invoice": "2026-0007",
        "prepaid": "20.00",
        "rounding": "0.50",
        "amount_due": "100.50",
        "payment_method": "transfer",
        "iban": "AT611904300234573201",
        "bic": "BKAUATWW",
        "payment_reference": "RF18539007547034",
        "payment_terms": "30 days <net>",
        **{
            f"{role}_{name}": f"{text}{role}"
            for role in ("seller", "buyer")
            for name, text in (("register_id", "FN "), ("street", "1 "), ("postcode", "10"))
        },
        "seller_city": "Wien",
        "seller_country": "AT",
        "buyer_city": "Kiel",
        "buyer_country": "DE",
    }
    row = line("90.00", "20", code="007", quantity="2.5", unit="Laib", unit_price="36.00")
    charges = [
        {"description": "Freight", "amount": "15.00"},
        {"description": "Off", "amount": "-5.00"},
    ]

    for kind in ("invoice", "credit_note"):
        content = {**more, "document_type": kind, "lines": [row], "charges": charges}
        back, sent = from_xml(written(**content)), example(**content)

        assert (back.fields, back.lines, back.charges) == (sent.fields, sent.lines, sent.charges)


def test_a_negative_invoice_leaves_as_a_credit_note():
    xml = written(net_total="-100.00", tax_total="-20.00", total="-120.00")

    assert etree.QName(etree.fromstring(xml)).localname == "CreditNote"
    assert totals(xml)["Payable"] == "120.00"


def test_an_empty_invoice_is_valid_and_says_what_is_unknown():
    xml = to_ubl(Invoice())

    assert assert_valid_ubl(xml) == "UBL 2.1"
    assert texts(xml, "Note") == ["The issue date is not known. The total is not known."]
    assert texts(xml, "TaxTotal") == texts(xml, "DocumentCurrencyCode") == []


def test_characters_that_xml_cannot_hold_are_replaced():
    assert texts(written(number="A\x00<&\ud800"), "ID") == ["A\ufffd<&\ufffd"]


@pytest.mark.parametrize("left_out", ["net_total", "tax_total", "tax_percent", "total"])
def test_one_missing_total_follows_from_the_others(left_out):
    assert written(**{left_out: None}) == written()


def test_lines_priced_with_tax_become_net_and_add_up():
    xml = written(
        net_total="25.00",
        tax_total="5.00",
        total="30.00",
        lines=[line("10.00", quantity="1", unit_price="10.00")] * 3,
    )

    assert texts(xml, "InvoiceLine/LineExtensionAmount") == ["8.34", "8.33", "8.33"]
    assert texts(xml, "InvoiceLine/Note")[0] == "Printed with tax as 10.00"
    assert totals(xml)["Payable"] == "30.00"


def test_a_cent_between_the_lines_and_the_total_is_shown_as_rounding():
    xml = written(lines=[line("33.33")] * 3)

    assert texts(xml, "InvoiceLine/LineExtensionAmount") == ["33.33"] * 3
    assert texts(xml, "AllowanceCharge/AllowanceChargeReason") == ["Rounding"]
    assert texts(xml, "AllowanceCharge/Amount") == ["0.01"]


@pytest.mark.parametrize(
    "printed",
    [
        {"total": "120.00", "rounding": "-0.12"},
        {"total": "120.12", "rounding": "-0.12"},
        {"total": "120.12", "amount_due": "120.00"},
        {"total": "120.00"},
    ],
)
def test_cash_rounding_applies_to_the_amount_due_wherever_it_is_printed(printed):
    found = totals(written(currency="SEK", net_total="100.10", tax_total="20.02", **printed))

    assert (found["TaxInclusive"], found["PayableRounding"]) == ("120.12", "-0.12")
    assert found["Payable"] == "120.00"


def test_rounding_is_not_taken_for_tax():
    untaxed = UNTAXED | {"total": "100.05", "taxes": [{"category": "exempt"}]}
    assert texts(written(**untaxed, rounding="0.05"), "TaxTotal/TaxAmount") == ["0.00"]


@pytest.mark.parametrize("printed", [{"payment_method": "paid"}, {"amount_due": "0.00"}])
def test_a_paid_invoice_asks_for_nothing(printed):
    found = totals(written(**printed))
    assert (found["Prepaid"], found["Payable"]) == ("120.00", "0.00")


def test_a_previous_balance_is_in_the_amount_due_and_named():
    xml = written(previous_balance="30.00", amount_due="150.00")

    assert (totals(xml)["TaxInclusive"], totals(xml)["Payable"]) == ("120.00", "150.00")
    assert "previous balance of 30.00" in texts(xml, "Note")[0]


def test_tax_rows_follow_from_the_rates_of_lines():
    xml = written(
        **TWO_RATES, lines=[line("60.00", "20"), line("50.00", "10"), line("40.00", "20")]
    )

    assert [plain(row) for row in from_xml(xml).taxes] == [
        {"category": "standard", **row} for row in TWO_ROWS
    ]


def test_the_rates_of_lines_follow_from_tax_rows_where_only_one_way_fits():
    xml = written(**TWO_RATES, taxes=TWO_ROWS, lines=[line("60.00"), line("50.00"), line("40.00")])
    assert texts(xml, "InvoiceLine/Item/ClassifiedTaxCategory/Percent") == ["20", "10", "20"]

    xml = written("UBL 2.1", **TWO_RATES, taxes=TWO_ROWS, lines=[line("50.00")] * 3)
    assert texts(xml, "InvoiceLine/Item/ClassifiedTaxCategory") == []


@pytest.mark.parametrize("taxes", [TWO_ROWS, []])
def test_a_charge_takes_the_rate_that_explains_the_tax(taxes):
    lines = [line("100.00", "20"), line("42.00", "10")]
    xml = written(**TWO_RATES, taxes=taxes, lines=lines, charges=[{"amount": "8.00"}])

    assert texts(xml, "AllowanceCharge/TaxCategory/Percent") == ["10"]


def test_a_discount_on_the_whole_invoice_is_shared_between_the_rates():
    lines = [line("110.00", "20"), line("55.00", "10")]
    xml = written(**TWO_RATES, taxes=TWO_ROWS, lines=lines, charges=[{"amount": "-15.00"}])

    assert texts(xml, "AllowanceCharge/Amount") == ["10.00", "5.00"]


def test_a_negative_price_gives_its_sign_to_the_quantity():
    xml = written(lines=[line("110.00"), line("-10.00", quantity="2", unit_price="-5.00")])

    assert texts(xml, "InvoiceLine/InvoicedQuantity") == ["1", "-2"]
    assert texts(xml, "InvoiceLine/Price/PriceAmount") == ["110.00", "5.00"]


@pytest.mark.parametrize(
    ("category", "code"),
    [("zero", "Z"), ("exempt", "E"), ("reverse_charge", "AE"), ("export", "G")],
)
def test_a_tax_row_gives_the_reason_for_no_tax(category, code):
    xml = written(**UNTAXED, taxes=[{"category": category}])
    assert texts(xml, "TaxTotal/TaxSubtotal/TaxCategory/ID") == [code]


@pytest.mark.parametrize(
    ("changes", "gap"),
    [
        ({"number": None}, "The invoice number is missing."),
        ({"buyer_tax_id": None}, "The buyer's country is missing."),
        ({"seller_tax_id": None, "seller_country": "AT"}, "The seller's tax id is missing."),
        ({"currency": "HRK"}, "HRK is not in the standard's list of current currencies."),
        (UNTAXED, "The tax is missing. If none is charged, add a tax row with the reason."),
        ({"total": "125.00"}, "The total excl. tax and the tax do not add up to the total."),
        ({"tax_percent": "10"}, "10% of 100.00 is 10.00, but the tax is 20.00."),
        (
            {"amount_due": "105.00"},
            "The amount due is 105.00, but the total less prepaid is 120.00.",
        ),
        ({"lines": [line("100.00", description=None)]}, "The description is missing on line 1."),
        (
            {"lines": [line("70.00")]},
            "The lines add up to 70.00, but the total excl. tax is 100.00.",
        ),
    ],
)
def test_what_en_16931_lacks_is_named(changes, gap):
    written("UBL 2.1", **changes)
    assert conformance(example(**changes)).missing == (gap,)


@pytest.mark.parametrize(
    ("changes", "gap"),
    [
        ({"order_id": None}, "order number"),
        ({"buyer_tax_id": "DE136695977"}, "buyer needs a valid European VAT id"),
        ({"seller_tax_id": "68 123/4567", "seller_country": "AT"}, "seller needs a valid"),
        ({"payment_method": "direct_debit"}, "mandate"),
        ({"lines": [line("100.00", quantity="2", unit_price="55.00")]}, "line 1"),
        ({"seller_tax_id": "DK13585628"}, "CVR"),
        ({"seller_tax_id": "NL004495445B01"}, "street, postcode and city"),
    ],
)
def test_what_peppol_lacks_is_named(changes, gap):
    written("EN 16931", **changes)
    [missing] = conformance(example(**changes)).missing
    assert gap in missing


@pytest.mark.parametrize(
    "tax_id",
    [
        "BE0403019261",
        "DK13585628",
        "IT00743110157",
        "NL004495445B01",
        "NO995525828MVA",
        "FI20774740",
    ],
)
def test_sellers_with_national_rules_or_address_schemes_reach_peppol(tax_id):
    address = {"seller_street": "Main 1", "seller_postcode": "1000", "seller_city": "Town"}
    xml = written(seller_tax_id=tax_id, seller_register_id="13585628", **address)

    [endpoint] = texts(xml, "AccountingSupplierParty/Party/EndpointID")
    assert endpoint in tax_id


@pytest.mark.parametrize(
    ("unit", "code"),
    [("Stk.", "H87"), ("m²", "MTK"), ("HUR", "HUR"), (None, "C62"), ("Laib", "ZZ")],
)
def test_printed_units_become_codes(unit, code):
    assert codes.unit_code(unit) == code


def test_our_codes_are_in_the_official_lists():
    def listed(path, *neighbours):
        """The list of codes in which the given ones stand."""
        lists = (set(text.split()) for text in path.read_text().split("'"))
        return next(each for each in lists if each.issuperset(neighbours))

    assert rules.COUNTRIES - listed(EN16931_RULES, "GR", "DK") == set()
    assert rules.CURRENCIES - listed(EN16931_RULES, "EUR", "DKK") == set()
    assert rules.CURRENCIES - listed(PEPPOL_RULES, "EUR", "DKK") == rules.NOT_IN_PEPPOL
    assert codes.UNIT_CODES - listed(EN16931_RULES, "C62", "H87") == set()
