"""Writes UBL 2.1. Elements stand in the order that the schema demands."""

import re
from dataclasses import dataclass, field
from decimal import Decimal

from lxml import etree

from extraction.fields import TAX_CATEGORIES
from extraction.invoice import Invoice
from extraction.sums import ZERO, plain_amount
from extraction.ubl import codes
from extraction.ubl.bill import Bill, Item, total_of
from extraction.ubl.parties import Identifier, Party
from extraction.ubl.rules import check
from extraction.ubl.taxes import Group

_CAC = f"{codes.UBL}CommonAggregateComponents-2"
_CBC = f"{codes.UBL}CommonBasicComponents-2"
_EN16931 = "urn:cen.eu:en16931:2017"
_PEPPOL = f"{_EN16931}#compliant#urn:fdc:peppol.eu:2017:poacc:billing:3.0"
_PEPPOL_BILLING = "urn:fdc:peppol.eu:2017:poacc:billing:01:1.0"
# The schema demands a date and a currency. These cannot be mistaken for real ones.
_NO_DATE, _NO_CURRENCY = "0001-01-01", "XXX"
_NOT_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")


@dataclass(frozen=True)
class _Node:
    """An element: a basic one with text, or an aggregate of others."""

    name: str
    content: "str | Decimal | list[_Node]"
    attributes: dict[str, str] = field(default_factory=dict)


def to_ubl(invoice: Invoice, *, note: str = "") -> bytes:
    """An Invoice or CreditNote that is valid against the schema, whatever `invoice` lacks."""
    bill = Bill.of(invoice)
    kind = "CreditNote" if bill.invoice.is_credit_note else "Invoice"
    namespace = f"{codes.UBL}{kind}-2"
    namespaces = {None: namespace, "cac": _CAC, "cbc": _CBC}
    root = etree.Element(f"{{{namespace}}}{kind}", nsmap=namespaces)  # type: ignore[arg-type]
    _append(root, _document(bill, kind, note), invoice.text("currency") or _NO_CURRENCY)
    return etree.tostring(root, encoding="UTF-8", xml_declaration=True, pretty_print=True)


def _append(parent: etree._Element, nodes: list[_Node], currency: str) -> None:
    for node in nodes:
        if isinstance(node.content, list):
            _append(etree.SubElement(parent, f"{{{_CAC}}}{node.name}"), node.content, currency)
            continue
        element = etree.SubElement(parent, f"{{{_CBC}}}{node.name}", node.attributes)
        if isinstance(node.content, Decimal):
            element.set("currencyID", currency)
            element.text = plain_amount(node.content)
        else:
            element.text = _NOT_XML.sub("\ufffd", node.content)


def _basic(name: str, value: str | Decimal | None, **attributes: str) -> list[_Node]:
    """Text, or an amount of money. Nothing where there is no value."""
    return [] if value is None or value == "" else [_Node(name, value, attributes)]


def _aggregate(name: str, *children: list[_Node]) -> list[_Node]:
    content = [node for nodes in children for node in nodes]
    return [_Node(name, content)] if content else []


def _document(bill: Bill, kind: str, note: str) -> list[_Node]:
    text, is_credit_note = bill.invoice.text, bill.invoice.is_credit_note
    claims = check(bill)
    specification = _PEPPOL if claims.peppol else _EN16931 if claims.en16931 else None
    seller = bill.seller
    # EN 16931 wants the seller identified by more than a tax number's own element.
    seller_id = None if seller.register_id else seller.tax_number
    original = _aggregate("InvoiceDocumentReference", _basic("ID", text("original_invoice")))
    return [
        *_basic("UBLVersionID", "2.1"),
        *_basic("CustomizationID", specification),
        *_basic("ProfileID", _PEPPOL_BILLING if claims.peppol else None),
        _Node("ID", text("number") or ""),
        *_basic("IssueDate", text("issue_date") or _NO_DATE),
        *_basic("DueDate", None if is_credit_note else text("due_date")),
        *_basic(f"{kind}TypeCode", "381" if is_credit_note else "380"),
        *_basic("Note", f"{note} {_note(bill.invoice)}".strip()),
        *_basic("DocumentCurrencyCode", text("currency")),
        *_aggregate("OrderReference", _basic("ID", text("order_id"))),
        *_aggregate("BillingReference", original),
        _Node("AccountingSupplierParty", _party(seller, seller_id, claims.peppol)),
        _Node(
            "AccountingCustomerParty", _party(bill.buyer, text("customer_number"), claims.peppol)
        ),
        *_aggregate("Delivery", _basic("ActualDeliveryDate", text("delivery_date"))),
        *_payment_means(bill),
        *_aggregate("PaymentTerms", _basic("Note", text("payment_terms"))),
        *(node for charge in bill.charges for node in _charge(charge)),
        *_tax_total(bill),
        *_monetary_total(bill),
        *(node for each in enumerate(bill.lines, 1) for node in _line(*each, kind=kind)),
    ]


def _note(invoice: Invoice) -> str:
    notes = []
    if not invoice.text("issue_date"):
        notes.append("The issue date is not known.")
    if not {"total", "net_total", "amount_due"} & invoice.fields.keys():
        notes.append("The total is not known.")
    if balance := invoice.amount("previous_balance"):
        notes.append(f"A previous balance of {balance:f} is set off against the prepaid amount.")
    return " ".join(notes)


def _party(party: Party, identification: str | None, for_peppol: bool) -> list[_Node]:
    tax_id = _basic("CompanyID", party.vat_id or party.tax_number)
    return _aggregate(
        "Party",
        _identifier("EndpointID", party.endpoint if for_peppol else None),
        _aggregate("PartyIdentification", _basic("ID", identification)),
        _aggregate("PartyName", _basic("Name", party.name)),
        _aggregate(
            "PostalAddress",
            _basic("StreetName", party.street),
            _basic("CityName", party.city),
            _basic("PostalZone", party.postcode),
            _aggregate("Country", _basic("IdentificationCode", party.country)),
        ),
        tax_id and _aggregate("PartyTaxScheme", tax_id, _scheme("VAT" if party.vat_id else "TAX")),
        _aggregate(
            "PartyLegalEntity",
            _basic("RegistrationName", party.name),
            _identifier("CompanyID", party.peppol_register_id if for_peppol else None)
            or _basic("CompanyID", party.register_id),
        ),
    )


def _identifier(name: str, identifier: Identifier | None) -> list[_Node]:
    return _basic(name, identifier.value, schemeID=identifier.scheme) if identifier else []


def _scheme(name: str) -> list[_Node]:
    return _aggregate("TaxScheme", _basic("ID", name))


def _payment_means(bill: Bill) -> list[_Node]:
    text = bill.invoice.text
    account = _basic("ID", bill.account)
    bank = _aggregate("FinancialInstitutionBranch", _basic("ID", text("bic")))
    return _aggregate(
        "PaymentMeans",
        _basic("PaymentMeansCode", bill.payment_means),
        _basic("PaymentDueDate", text("due_date") if bill.invoice.is_credit_note else None),
        _basic("PaymentID", text("payment_reference")),
        account and _aggregate("PayeeFinancialAccount", account, bank),
    )


def _charge(charge: Item) -> list[_Node]:
    return _aggregate(
        "AllowanceCharge",
        _basic("ChargeIndicator", "true" if charge.amount > 0 else "false"),
        _basic("AllowanceChargeReason", charge.description),
        _basic("Amount", abs(charge.amount)),
        _category("TaxCategory", charge.group),
    )


def _category(name: str, group: Group | None, *, with_reason: bool = False) -> list[_Node]:
    if group is None or (group.category is None and group.rate is None):
        return []
    category = group.category or ""
    needs_reason = with_reason and category not in ("", "standard", "zero")
    return _aggregate(
        name,
        _basic("ID", codes.TAX_CATEGORY_CODES.get(category)),
        _basic("Percent", None if category == "outside_scope" else _number(group.rate)),
        _basic("TaxExemptionReason", TAX_CATEGORIES[category] if needs_reason else None),
        _scheme("VAT"),
    )


def _tax_total(bill: Bill) -> list[_Node]:
    if bill.totals.tax is None:
        return []
    subtotals = [
        _aggregate(
            "TaxSubtotal",
            _basic("TaxableAmount", group.base),
            _basic("TaxAmount", group.tax),
            category,
        )
        for group in bill.groups
        if group.tax is not None and (category := _category("TaxCategory", group, with_reason=True))
    ]
    return _aggregate("TaxTotal", _basic("TaxAmount", bill.totals.tax), *subtotals)


def _monetary_total(bill: Bill) -> list[_Node]:
    totals = bill.totals
    discounts = sum((-each.amount for each in bill.charges if each.amount < 0), ZERO)
    return _aggregate(
        "LegalMonetaryTotal",
        _basic("LineExtensionAmount", total_of(bill.lines)),
        _basic("TaxExclusiveAmount", totals.net),
        _basic("TaxInclusiveAmount", totals.gross),
        _basic("AllowanceTotalAmount", discounts or None),
        _basic("ChargeTotalAmount", total_of(bill.charges) + discounts or None),
        _basic("PrepaidAmount", totals.prepaid or None),
        _basic("PayableRoundingAmount", totals.rounding or None),
        _basic("PayableAmount", totals.payable),
    )


def _line(number: int, line: Item, *, kind: str) -> list[_Node]:
    unit = codes.unit_code(line.unit)
    quantity = "InvoicedQuantity" if kind == "Invoice" else "CreditedQuantity"
    item = [
        *_basic("Name", line.description),
        *_aggregate("SellersItemIdentification", _basic("ID", line.code)),
        *_category("ClassifiedTaxCategory", line.group),
    ]
    if unit == codes.OTHER_UNIT != line.unit:
        item += _aggregate(
            "AdditionalItemProperty", _basic("Name", "Unit"), _basic("Value", line.unit)
        )
    return _aggregate(
        f"{kind}Line",
        _basic("ID", str(number)),
        _basic("Note", line.note),
        _basic(quantity, _number(line.quantity), unitCode=unit),
        _basic("LineExtensionAmount", line.amount),
        [_Node("Item", item)],
        _aggregate("Price", _basic("PriceAmount", line.price)),
    )


def _number(value: Decimal | None) -> str | None:
    return None if value is None else f"{value.normalize():zf}"
