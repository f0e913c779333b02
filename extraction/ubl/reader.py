"""Reads e-invoices, UBL and CII, with their values exactly as stated."""

import binascii
import re
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import replace
from datetime import date
from decimal import Decimal
from functools import cache
from typing import Any

from lxml import etree

from extraction.credit import as_credit_note_if_negative, reverse_signs
from extraction.errors import UnreadableError
from extraction.fields import FIELDS, LISTS, Field
from extraction.invoice import Flag, Invoice, Value, Values, decimal
from extraction.parsers.identifiers import parse_bic, parse_iban
from extraction.parsers.text import tidy
from extraction.sums import plain_amount
from extraction.ubl import codes
from extraction.ubl.syntaxes import CII, CII_RENAMED, UBL, Paths, Syntax

_CREDIT_NOTE = f"{{{codes.UBL}CreditNote-2}}CreditNote"
_SYNTAXES = {
    f"{{{codes.UBL}Invoice-2}}Invoice": UBL,
    _CREDIT_NOTE: UBL,
    "{urn:un:unece:uncefact:data:standard:CrossIndustryInvoice:100}CrossIndustryInvoice": CII,
    "{urn:ferd:CrossIndustryDocument:invoice:1p0}CrossIndustryDocument": CII,
}

# Codes by field, from UNTDID 1001, 4461 and 5305.
_CHOICES = {
    "document_type": dict.fromkeys(
        ("81", "83", "261", "262", "296", "308", "381", "396", "420", "458", "502", "503", "532"),
        "credit_note",
    ),
    "payment_method": {
        **dict.fromkeys((codes.TRANSFER, "31", "42", "58"), "transfer"),
        **dict.fromkeys((codes.DIRECT_DEBIT, "59"), "direct_debit"),
    },
    "category": {code: name for name, code in codes.TAX_CATEGORY_CODES.items()},
}
_DECIMAL = re.compile(r"[+-]?(?=\.?[0-9])0*[0-9]{0,13}(?:\.[0-9]{0,10}0*)?").fullmatch
_DATE = re.compile(r"([0-9]{4})-?([0-9]{2})-?([0-9]{2})(?:[0-9]{4,6}|[TZ+-].*)?").fullmatch
_CODE_LENGTHS = {"currency": 3, "country": 2}
_ESSENTIAL = ("number", "issue_date", "currency", "total")


def from_xml(data: bytes) -> Invoice | None:
    """The invoice that the data holds, or None where it is anything else."""
    with suppress(UnreadableError):
        return read_e_invoice(data)
    return None


def read_e_invoice(data: bytes) -> Invoice:
    """Like `from_xml`, but raises `UnreadableError` with the reason."""
    root, syntax = _parse(data)
    return _Reader(root, syntax).invoice()


def attached_pdf(data: bytes) -> bytes | None:
    """The first PDF inside an e-invoice, which is usually the invoice as printed."""
    with suppress(UnreadableError):
        root, syntax = _parse(data)
        for element in root.iterfind(syntax.attachments):
            with suppress(ValueError):
                content = binascii.a2b_base64(element.text or "")
                if content.startswith(b"%PDF-"):
                    return content
    return None


def _parse(data: bytes) -> tuple[etree._Element, Syntax]:
    """The invoice's element, with all namespaces taken off, and its syntax."""
    # An attached PDF may pass the parser's usual limit on the length of a text.
    parser = etree.XMLParser(
        resolve_entities=False, huge_tree=True, remove_comments=True, remove_pis=True
    )
    try:
        root = etree.fromstring(data.lstrip(), parser)
    except etree.XMLSyntaxError as error:
        raise UnreadableError(
            "damaged", f"The XML is damaged: {error.msg}. Ask the sender for a new copy."
        ) from error
    declarations: Any = root.getroottree().docinfo.internalDTD
    if declarations is not None and declarations.entities():
        raise UnreadableError(
            "unsupported", "The XML declares entities, which an e-invoice must not do."
        )
    name = etree.QName(root).localname
    # Peppol delivers an invoice in an envelope, after a header.
    if name == "StandardBusinessDocument" and len(root):
        root = root[-1]
    syntax = _SYNTAXES.get(root.tag)
    if syntax is None:
        raise UnreadableError(
            "unsupported", f"This XML is not a UBL or CII invoice: its root element is {name}."
        )
    for element in root.iter("{*}*"):
        local_name = element.tag.rpartition("}")[2]
        element.tag = CII_RENAMED.get(local_name, local_name)
    return root, syntax


class _Reader:
    def __init__(self, root: etree._Element, syntax: Syntax) -> None:
        self.root = root
        self.syntax = syntax
        self.flags: list[Flag] = []
        self.currency = ""
        self.currency = self._first(root, syntax.fields["currency"])

    def invoice(self) -> Invoice:
        fields = self._values(self._texts(self.root, self.syntax.fields), FIELDS) | self._account()
        lists = {name: self._rows(*self.syntax.lists[name]) for name in LISTS}
        taxes = tuple(self._values(row, LISTS["taxes"]) for row in lists["taxes"])
        lines = tuple(filter(None, map(self._line, lists["lines"])))
        charges = tuple(map(self._charge, lists["charges"]))

        is_credit_note = self.root.tag == "CreditNote" or "document_type" in fields
        fields["document_type"] = Value("credit_note" if is_credit_note else "invoice")
        if len(taxes) == 1 and "rate" in taxes[0]:
            fields["tax_percent"] = taxes[0]["rate"]
        if "prepaid" in fields and decimal(fields, "amount_due") == 0:
            fields["payment_method"] = Value("paid")
        invoice = self._with_positive_total(Invoice(fields, lines, taxes, charges, e_invoice=True))
        confident = not self.flags and all(name in fields for name in _ESSENTIAL)
        return replace(invoice, confident=confident, flags=tuple(dict.fromkeys(self.flags)))

    def _with_positive_total(self, invoice: Invoice) -> Invoice:
        if not invoice.is_credit_note or (invoice.amount("total") or 0) >= 0:
            return as_credit_note_if_negative(invoice)
        self.flags.append(
            Flag(
                "xml_negative_credit",
                "The XML is a credit note with a negative total, which by the standard is money "
                "that you owe. Check that the sender did not mean a credit.",
            )
        )
        invoice = reverse_signs(invoice)
        document_type = Value("invoice", derived=True)
        return replace(invoice, fields={**invoice.fields, "document_type": document_type})

    def _account(self) -> dict[str, Value]:
        """The first IBAN, with any others as its runners-up, and the first other account."""
        rows = [row for row in self._rows(*self.syntax.accounts) if "bank_account" in row]
        with_iban = [row for row in rows if parse_iban(row["bank_account"])]
        others = [row for row in rows if row not in with_iban]
        fields = {}
        if with_iban:
            first, *rest = dict.fromkeys(row["bank_account"] for row in with_iban)
            fields["iban"] = Value(first, runners_up=tuple(map(Value, rest)))
        if others:
            fields["bank_account"] = Value(others[0]["bank_account"])
        if rows and (bics := parse_bic((with_iban or others)[0].get("bic", ""))):
            fields["bic"] = Value(bics[0])
        return fields

    def _line(self, texts: Mapping[str, str]) -> Values:
        line = self._values(texts, LISTS["lines"])
        per = texts.get("priced_quantity", "1")
        quantity, price, amount = (decimal(line, n) for n in ("quantity", "unit_price", "amount"))
        if quantity and price and amount and _DECIMAL(per) and Decimal(per) > 0:
            # The price of a dozen becomes that of one, unless the line's own amount says no.
            each = price / Decimal(per)
            if abs(quantity * each - amount) < abs(quantity * price - amount):
                line["unit_price"] = Value(plain_amount(Decimal(f"{each:.10f}")), derived=True)
        return line

    def _charge(self, texts: Mapping[str, str]) -> Values:
        charge = self._values(texts, LISTS["charges"])
        if texts.get("is_charge") in ("false", "0") and (amount := decimal(charge, "amount")):
            charge["amount"] = Value(plain_amount(-amount))
        return charge

    def _values(self, texts: Mapping[str, str], registry: Mapping[str, Field]) -> dict[str, Value]:
        values = {}
        for name, text in texts.items():
            try:
                if name in registry and (value := _canonical(registry[name], text)):
                    values[name] = Value(value)
            except ValueError:
                field = registry[name]
                message = (
                    f"{field.caption} in the XML is “{text[:60]}”, which is no valid {field.kind}."
                )
                self.flags.append(Flag("xml_bad_value", message))
        return values

    def _rows(self, path: str, columns: Paths) -> list[dict[str, str]]:
        return [self._texts(row, columns) for row in self._find(self.root, path)]

    def _texts(self, element: etree._Element, paths: Paths) -> dict[str, str]:
        return {name: text for name in paths if (text := self._first(element, paths[name]))}

    def _first(self, element: etree._Element, paths: list[str]) -> str:
        found = (each for path in paths for each in self._find(element, path))
        texts = (tidy(each if isinstance(each, str) else each.text or "") for each in found)
        return next(filter(None, texts), "")

    def _find(self, element: etree._Element, path: str) -> Any:
        return _compiled(path)(element, currency=self.currency)


@cache
def _compiled(path: str) -> etree.XPath:
    return etree.XPath(path, smart_strings=False)


def _canonical(field: Field, text: str) -> str | None:
    """Raises `ValueError` for text that breaks the field's syntax."""
    if field.kind == "choice":
        return _CHOICES[field.name].get(text)
    if field.kind == "date":
        if not (match := _DATE(text)):
            raise ValueError(text)
        return date(*map(int, match.groups())).isoformat()
    if field.kind in _CODE_LENGTHS:
        if not re.fullmatch("[A-Za-z]" * _CODE_LENGTHS[field.kind], text):
            raise ValueError(text)
        return text.upper()
    if field.kind not in ("amount", "quantity", "percent"):
        return text
    if not _DECIMAL(text) or (field.kind == "percent" and not 0 <= Decimal(text) <= 100):
        raise ValueError(text)
    number = Decimal(text)
    return plain_amount(number) if field.kind == "amount" else f"{number.normalize():zf}"
