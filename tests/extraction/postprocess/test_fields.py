from dataclasses import replace

from extraction.document import Box, PaymentCode
from extraction.features import describe
from tests.extraction.postprocess.tagged import decide, texts
from tests.support.typed_pages import typed

TOTAL = {"total": "9.00"}
IBAN = "DE89370400440532013000"


def test_two_fields_do_not_take_the_same_words():
    invoice = decide(
        "A-1   B-2   9.00",
        {**TOTAL, "number": {"A-1": 0.8, "B-2": 0.7}, "order_id": {"A-1": 0.95}},
    )
    assert texts(invoice, "number order_id") == ("B-2", "A-1")


def test_a_date_is_both_issue_and_due_date_only_if_it_is_printed_twice():
    tags, names = {**TOTAL, "issue_date": "2.5.2016", "due_date": "2.5.2016"}, "issue_date due_date"
    assert texts(decide("2.5.2016\n2.5.2016\n9.00", tags), names) == ("2016-05-02", "2016-05-02")
    assert texts(decide("2.5.2016\n9.00", tags), names) == ("2016-05-02", None)


def test_seller_and_buyer_do_not_share_a_tax_id():
    invoice = decide(
        "DE136695976\nDE136695976\n9.00",
        {**TOTAL, "seller_tax_id": "DE136695976", "buyer_tax_id": {"DE136695976": 0.6}},
    )
    assert texts(invoice, "seller_tax_id buyer_tax_id") == ("DE136695976", None)


def test_words_that_are_no_date_are_filtered_out():
    invoice = decide(
        "Soon   2 May 2016   9.00", {**TOTAL, "issue_date": {"Soon": 0.99, "2 May 2016": 0.3}}
    )
    assert invoice.text("issue_date") == "2016-05-02"


def test_a_date_that_nothing_decides_is_flagged_with_both_readings():
    invoice = decide("04/03/2026   9.00", {**TOTAL, "issue_date": "04/03/2026"})
    date = invoice.fields["issue_date"]
    assert {date.value, date.runners_up[0].value} == {"2026-03-04", "2026-04-03"}
    assert [flag.code for flag in invoice.flags] == ["ambiguous_date"]
    assert not invoice.confident


def test_a_value_has_the_box_of_its_own_characters():
    box = decide("Nr.4711   9.00", {**TOTAL, "number": "4711"}).fields["number"].box
    assert [round(edge * 100, 1) for edge in (box.left, box.right)] == [3, 7]


def test_a_name_goes_on_in_the_next_line():
    name = "Northern Lights Trading Ltd"
    invoice = decide("Northern Lights\nTrading Ltd\n9.00", {**TOTAL, "seller_name": name})
    assert invoice.text("seller_name") == name


def test_the_legal_name_is_preferred_to_the_logo():
    invoice = decide(
        "ACME\n\n\n\nAcme Tools Ltd\n9.00",
        {**TOTAL, "seller_name": {"ACME": 0.95, "Acme Tools Ltd": 0.8}},
    )
    assert invoice.text("seller_name") == "Acme Tools Ltd"


def test_a_misprinted_iban_is_kept_as_printed():
    invoice = decide("DE89 3704 0044 0532\n9.00", {**TOTAL, "iban": "DE89 3704 0044 0532"})
    assert invoice.text("iban") == "DE89 3704 0044 0532"


def with_code(page, ocr):
    code = PaymentCode(1, Box(0, 0, 1, 1), {"iban": IBAN})
    return describe(replace(typed(page, ocr=ocr).document, codes=(code,)))


def test_a_payment_code_mends_a_misread_account_but_never_a_printed_one():
    other = "DE89370400440582013000"
    for ocr, expected in ((True, IBAN), (False, other)):
        invoice = decide(with_code(f"{other}   9.00", ocr), {**TOTAL, "iban": other})
        assert invoice.text("iban") == expected


def test_the_currency_beside_the_total_wins():
    invoice = decide("Fee in USD\nRate USD\nTotal 9.00 EUR", {**TOTAL, "currency": "USD|EUR"})
    assert invoice.text("currency") == "EUR"


def test_a_page_without_amounts_gives_no_fields_and_a_flag():
    invoice = decide("Dear Sir   2 May 2016", {"issue_date": "2 May 2016"})
    assert not invoice.fields
    assert [flag.code for flag in invoice.flags] == ["not_an_invoice"]


def test_several_invoices_are_flagged_but_a_second_page_is_not():
    tags = {"number": "A-1|A-2", "total": "9.00"}
    two = decide(typed("A-1\n9.00", "A-2\n9.00"), tags)
    one = decide(typed("A-1", "A-1\n9.00"), {**tags, "number": "A-1"})
    assert [flag.code for flag in two.flags] == ["several_invoices"]
    assert not two.confident
    assert not one.flags


def test_a_name_ends_with_its_legal_form_where_a_branch_follows():
    name = "Nordlys Hotels GmbH, Nordlys Kiel"
    invoice = decide(f"{name}\n9.00", {**TOTAL, "seller_name": name})
    assert invoice.text("seller_name") == "Nordlys Hotels GmbH"


def test_a_company_outweighs_its_contact_and_a_bare_legal_form_is_no_name():
    names = {"Ltd.": 0.99, "ann@oak.example": 0.9, "Ann Lee": 0.6, "Oak Works Inc": 0.5}
    invoice = decide("\n\n\n\n".join([*names, "9.00"]), {**TOTAL, "buyer_name": names})
    assert invoice.text("buyer_name") == "Oak Works Inc"


def test_a_number_that_breaks_after_a_hyphen_is_whole():
    invoice = decide("AB-2026-\n00917\n9.00", {**TOTAL, "number": {"AB-2026-": 0.7, "00917": 0.99}})
    assert invoice.text("number") == "AB-2026-00917"


def test_a_faint_date_is_the_due_date_only_in_the_sentence_that_says_where_to_pay():
    tags = {**TOTAL, "due_date": {"21.3.2026": 0.05}, "iban": IBAN}
    assert decide(f"By 21.3.2026 to {IBAN}\n9.00", tags).text("due_date") == "2026-03-21"
    assert decide(f"Left 21.3.2026\n{IBAN}\n9.00", tags).text("due_date") is None


def test_what_ocr_read_is_never_confident_and_loses_its_specks():
    page = ".A-17\n2.5.2016\nNet 100.00\nVAT 25% 25.00\nTotal EUR 125.00"
    tags = {
        "number": ".A-17", "issue_date": "2.5.2016", "currency": "EUR", "tax_percent": "25%",
        "net_total": "100.00", "tax_total": "25.00", "total": "125.00",
    }  # fmt: skip
    tags = {tag: {text: 1.0} for tag, text in tags.items()}
    assert decide(page, tags).confident
    scanned = decide(page, tags, ocr=True)
    assert (scanned.text("number"), scanned.confident) == ("A-17", False)


def test_a_number_in_groups_keeps_its_faint_first_group():
    tags = {**TOTAL, "seller_register_id": {"12 34 56 74": 0.95}}
    page = typed("CVR 12 34 56 74\n9.00")
    assert decide(page, tags, faint={"12": 0.2}).text("seller_register_id") == "12 34 56 74"
