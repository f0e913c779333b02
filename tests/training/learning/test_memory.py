"""Corrections that reach a supplier's next invoices without a retrain."""

from itertools import count

import pytest

from extraction.classifiers import shipped_classifier
from extraction.invoice import Invoice, Value
from extraction.memory import lesson_of, recall
from extraction.postprocess import postprocess
from review import actions
from review.content import current_invoice
from review.models import LayoutMark
from tests.review.seed import edited, fresh, invoice_pdf
from tests.support.clerk import accept, receive
from tests.support.typed_pages import typed

_serial = count(1)


def invoice(**fields):
    serial = next(_serial)
    return receive(invoice_pdf(number=f"N-70{serial}", order_id=f"K-55{serial}", **fields))


def offered(document, name):
    return current_invoice(fresh(document)).text(name)


def correct(document, user, **fields):
    return accept(document, edited(document, **fields), user)


def book_under_the_order_number(document, user):
    return correct(document, user, number=offered(document, "order_id"), order_id="")


def is_read_as_corrected(document):
    return offered(document, "number").startswith("K-") and not offered(document, "order_id")


def test_a_correction_reaches_waiting_and_new_invoices_until_it_is_undone(clerk, run_tasks):
    first, waiting = invoice(), invoice()
    order = offered(waiting, "order_id")
    book_under_the_order_number(first, clerk)
    run_tasks("default")
    later = invoice()
    assert (offered(waiting, "number"), offered(waiting, "order_id")) == (order, None)
    assert is_read_as_corrected(later)
    assert not fresh(later).reading.proposal.confident

    actions.undo(first, user=clerk)
    run_tasks("default")
    for each in (waiting, later):
        assert fresh(each).reading.proposal == each.reading.invoice
    assert not LayoutMark.objects.exists()


def test_a_clerks_edits_are_left_alone(clerk, colleague, run_tasks):
    first, typed_in, open_now = invoice(), invoice(), invoice()
    actions.save_draft(typed_in, user=colleague, entry=edited(typed_in, number="mine"))
    actions.claim(open_now, user=colleague)
    book_under_the_order_number(first, clerk)
    run_tasks("default")
    assert offered(typed_in, "number") == "mine"
    assert offered(open_now, "number").startswith("N-")


def test_the_newest_correction_wins(clerk):
    for _ in range(2):
        document = invoice()
        read = document.reading.invoice
        correct(document, clerk, number=read.text("order_id"), order_id="")
    last = invoice()
    correct(last, clerk, number=last.reading.invoice.text("number"))
    assert offered(invoice(), "number").startswith("N-")


def test_an_automatic_accept_teaches_nothing(clerk):
    actions.accept(invoice(), user=None)
    assert invoice().reading.recalled_from == []


def test_the_order_of_day_and_month_is_remembered(clerk):
    first = invoice(issue_date="03/04/2026", due_date=None)
    read_day_first = offered(first, "issue_date") == "2026-04-03"
    correct(first, clerk, issue_date="2026-03-04" if read_day_first else "2026-04-03")
    second = invoice(issue_date="05/06/2026", due_date=None)
    assert offered(second, "issue_date") == ("2026-05-06" if read_day_first else "2026-06-05")
    assert second.reading.proposal.flags == ()


def test_an_invoice_whose_sender_is_misread_is_found_by_its_layout(clerk, run_tasks):
    first, waiting = (
        invoice(seller_name=name, seller_tax_id=None) for name in ("Anna Berg AB", "Olaf Kern AB")
    )
    correct(first, clerk, seller_name="Harbour Tools Ltd", buyer_name="Anna Berg AB")
    run_tasks("default")
    assert offered(waiting, "seller_name") == "Harbour Tools Ltd"
    assert offered(waiting, "buyer_name") == "Olaf Kern AB"


PAGE = """
    Nordlicht Papier GmbH                        INVOICE
    Hafenstrasse 12, Hamburg

    Invoice number:   {number}
    {job}
    Invoice date:     2026-03-14

    Description          Quantity      Amount
    {lines}

    Subtotal                           100.00
    Tax 19%                             19.00
    Total EUR                          119.00
    Ticket:  {ticket}
"""
REDESIGNED = """
                 INVOICE from Nordlicht Papier GmbH
                              Total EUR 119.00        Ticket:  T-9
                              Invoice date:  2026-03-14
                              Invoice number:  N-2
"""


def page(number, ticket, job="", lines=1):
    rows = "\n    ".join(["Copy paper               1         100.00"] * lines)
    return PAGE.format(number=number, ticket=ticket, job=job, lines=rows)


def read(text):
    features = typed(text)
    return features, postprocess(features, shipped_classifier().classify(features))


def recalled_number(text):
    """After the ticket of another invoice was accepted as its number."""
    features, first = read(page("N-1", "T-1"))
    accepted = Invoice({**first.fields, "number": Value("T-1")})
    lesson = lesson_of(features, accepted, first)
    features, second = read(text)
    return recall(second, features, shipped_classifier(), [lesson])[0].text("number")


@pytest.mark.parametrize(
    ("text", "number"),
    [
        (page("N-2", "T-20/7"), "T-20/7"),
        (page("N-2", "T-2", job="Job:              J-5", lines=12), "T-2"),
        (page("N-2", "").replace("Ticket:", ""), "N-2"),
        (REDESIGNED, "N-2"),
    ],
    ids=["same", "moved down", "left out", "redesigned"],
)
def test_the_value_comes_from_the_page_in_hand(text, number):
    assert recalled_number(text) == number
