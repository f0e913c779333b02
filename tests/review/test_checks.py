from dataclasses import replace
from datetime import date, timedelta

import pytest

from extraction.invoice import Flag, Invoice
from review import actions
from review.errors import NotAllowedError, UnconfirmedError
from review.models import BankAccount, Policy
from review.state import state
from tests.review.seed import (
    IBAN,
    OTHER_IBAN,
    doubting,
    edited,
    flag_codes,
    fresh,
    invoice_pdf,
    plain_fields,
    seed,
    seed_invoice,
)

SAME_TOTAL = {"total": "50.00", "net_total": None, "tax_total": None}
STRANGER = {"seller_name": "Other AS", "seller_tax_id": None}


def in_days(days):
    return str(date.today() + timedelta(days))


@pytest.fixture
def known(clerk):
    """An accepted invoice, which makes its supplier, its account and our company known."""
    return actions.accept(seed(number="INV-0042", **SAME_TOTAL), user=clerk)


@pytest.mark.parametrize(
    ("fields", "codes"),
    [
        ({}, []),
        ({"number": "inv 42"}, ["duplicate"]),
        (
            {"number": "INV-0042", "seller_name": "X", "seller_tax_id": "de 136.695.976"},
            ["duplicate"],
        ),
        ({"number": "INV-0042", **STRANGER}, []),
        (SAME_TOTAL, ["duplicate"]),
        ({**SAME_TOTAL, "issue_date": in_days(-1)}, []),
        ({**SAME_TOTAL, "number": "INV-0042", "document_type": "credit_note"}, []),
        ({"iban": OTHER_IBAN}, ["account_changed"]),
        ({"iban": OTHER_IBAN, "seller_tax_id": None}, ["account_changed"]),
        ({"iban": OTHER_IBAN, "seller_tax_id": "DK13585628"}, ["account_changed"]),
        ({"iban": OTHER_IBAN, **STRANGER}, []),
        ({"iban": IBAN.lower().replace(" ", "")}, []),
        ({"iban": None, "bank_account": "37040044 0532013000"}, []),
        ({"bank_account": "1234-5678901"}, ["account_changed"]),
        ({"payment_method": "paid"}, ["already_paid"]),
        ({"amount_due": "0.00"}, ["already_paid"]),
        ({"amount_due": "5.00"}, ["amount_due"]),
        ({"buyer_name": "HARBOUR TOOLS LIMITED"}, []),
        ({"buyer_name": "Someone Else"}, ["not_our_company"]),
        ({"seller_name": None, "seller_tax_id": None}, ["no_seller"]),
        ({"total": "1.00"}, ["sums"]),
        ({"iban": "DE88370400440532013000", **STRANGER}, ["checksum"]),
        ({"seller_tax_id": "DE136695977"}, ["checksum"]),
        ({"issue_date": in_days(60), "due_date": None}, ["implausible_date"]),
        ({"issue_date": "2006-01-01", "due_date": None}, ["implausible_date"]),
        ({"due_date": in_days(-10)}, ["implausible_date"]),
    ],
)
def test_flags_after_one_accepted_invoice(known, fields, codes):
    assert flag_codes(seed(**fields)) == codes


def test_the_engines_own_flags_need_confirming(db):
    invoice = Invoice(doubting(plain_fields()).fields, flags=(Flag("several_invoices", "Two."),))
    (flag,) = state(seed_invoice(invoice))["flags"]
    assert (flag["title"], flag["needs_confirmation"]) == ("Several invoices", True)


def test_an_ambiguous_date_needs_confirming_unless_it_is_corrected(clerk):
    doubt = Flag("ambiguous_date", "Which is the month?", field="issue_date")
    invoice = doubting(plain_fields(issue_date=in_days(-40)), issue_date=0.6)
    document = seed_invoice(replace(invoice, flags=(doubt,)))
    with pytest.raises(UnconfirmedError):
        actions.accept(document, user=clerk, entry=edited(document))
    actions.accept(document, user=clerk, entry=edited(document, issue_date=in_days(-10)))
    assert fresh(document).status == "accepted"


def test_two_waiting_copies_link_to_each_other_until_one_is_rejected(clerk):
    file = invoice_pdf()
    first, second = seed(file=file), seed(file=file, **STRANGER)
    assert [flag["url"] for flag in fresh(first).flags] == [second.get_absolute_url()]
    assert [flag["other"] for flag in second.flags] == [first.pk]
    actions.reject(second, user=clerk, reason="Copy")
    assert not fresh(first).flagged


def test_checks_run_on_the_corrected_values_and_confirming_is_recorded(known, clerk):
    document = seed()
    entry = edited(document, number="INV-0042", iban=OTHER_IBAN, payment_method="paid")
    with pytest.raises(UnconfirmedError) as refusal:
        actions.accept(document, user=clerk, entry=entry, confirm=["duplicate"])
    assert [flag["code"] for flag in refusal.value.details["flags"]] == ["account_changed"]

    actions.accept(document, user=clerk, entry=entry, confirm=["duplicate", "account_changed"])
    confirmed = document.events.filter(action="confirmed", user=clerk)
    assert [event.note.split(":")[0] for event in confirmed] == ["Duplicate", "Account changed"]


def test_a_new_account_stays_flagged_until_an_admin_verifies_it(known, clerk, admin, run_tasks):
    first = actions.accept(seed(iban=OTHER_IBAN), user=clerk, confirm=["account_changed"])
    later = seed(iban=OTHER_IBAN)
    assert first.acceptance.has_unverified_account
    assert flag_codes(later) == ["account_changed"]

    account = BankAccount.objects.get(number=OTHER_IBAN)
    with pytest.raises(NotAllowedError):
        actions.verify_account(account, user=clerk, how="Phoned")
    actions.verify_account(account, user=admin, how="Phoned")
    run_tasks()
    assert not fresh(first).acceptance.has_unverified_account
    assert not fresh(later).flagged


def test_a_waiting_invoice_is_flagged_once_its_supplier_becomes_known(clerk, run_tasks):
    actions.accept(seed(**STRANGER), user=clerk)
    run_tasks()
    first, waiting = seed(), seed(iban=OTHER_IBAN)
    actions.accept(first, user=clerk)
    run_tasks()
    assert [flag["code"] for flag in fresh(waiting).flags] == ["account_changed"]


def test_undoing_and_accepting_again_does_not_make_an_account_trusted(known, clerk):
    document = actions.accept(seed(iban=OTHER_IBAN), user=clerk, confirm=["account_changed"])
    actions.undo(document, user=clerk)
    assert flag_codes(document) == ["account_changed"]


@pytest.fixture
def automatic(known):
    Policy.objects.update(accept_automatically=True, limit=10**9)


def test_automatic_acceptance_is_off_by_default(known):
    assert seed(confident=True).status == "review"


def test_an_invoice_with_every_assurance_is_accepted_automatically(automatic):
    document = seed(confident=True)
    assert (document.status, document.acceptance.automatic) == ("accepted", True)


@pytest.mark.parametrize(
    "fields",
    [
        {"confident": False},
        STRANGER,
        {"iban": OTHER_IBAN},
        {"iban": None},
        {"payment_method": "paid"},
        {"currency": "GBP"},
        {"number": None},
        {**SAME_TOTAL, "total": "1000000000.00"},
    ],
)
def test_an_invoice_that_lacks_one_waits_for_a_clerk(automatic, fields):
    assert seed(**{"confident": True, **fields}).status == "review"


def test_a_doubtful_account_waits_for_a_clerk(automatic):
    assert seed_invoice(doubting(plain_fields(), iban=0.7)).status == "review"
