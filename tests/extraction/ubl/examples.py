from tests.extraction.records import invoice_with

COMPLETE = {
    "document_type": "invoice",
    "number": "2026-0042",
    "issue_date": "2026-03-14",
    "due_date": "2026-04-13",
    "order_id": "PO-77",
    "currency": "EUR",
    "net_total": "100.00",
    "tax_total": "20.00",
    "tax_percent": "20",
    "total": "120.00",
    "iban": "AT61 1904 3002 3457 3201",
    "seller_name": "Bäckerei Süß & Söhne",
    "seller_tax_id": "ATU13585627",
    "buyer_name": "Kantine Nord GmbH",
    "buyer_tax_id": "DE136695976",
}
UNTAXED = {"tax_total": None, "tax_percent": None, "total": "100.00"}
TWO_RATES = {"tax_percent": None, "net_total": "150.00", "tax_total": "25.00", "total": "175.00"}
TWO_ROWS = [
    {"rate": "20", "base": "100.00", "amount": "20.00"},
    {"rate": "10", "base": "50.00", "amount": "5.00"},
]


def example(**changes):
    return invoice_with(**COMPLETE | changes)


def line(amount, rate=None, **cells):
    return {"description": "Bread", "amount": amount, "tax_percent": rate, **cells}
