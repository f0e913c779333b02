"""Taking over the suppliers that a ledger knows, from a CSV or XLSX file."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import IO

from django.contrib.auth.models import User
from django.db import transaction
from django.utils import timezone

from extraction.parsers.identifiers import checksum
from review import history, keys, queues
from review.actions.guards import require_admin
from review.errors import InvalidError, TooLargeError
from review.learning import known_account
from review.models import LEDGER_FIELDS, Event, Party, Policy
from review.recognition import KEY_OF, known_as
from review.spreadsheets import MAX_BYTES, Row, read_table

MAX_SUPPLIERS = 50_000
MAX_CELL = 300
ROWS_A_TRANSACTION = 100
_HEADINGS = {
    "name": "supplier, supplier name, vendor, vendor name, company, company name, contact name, "
    "creditor, display name, seller name, lieferant, firma, firmenname, fournisseur, nom, "
    "raison sociale, navn, leverandør, naam, leverancier, nombre, proveedor, nome, fornitore, namn",
    "tax_id": "vat, vat id, vat no, vat number, vat registration number, tax number, tax no, "
    "seller tax id, ust id, ust idnr, cvr, cvr nr, momsnr, numéro de tva, no tva, btw nummer, "
    "nif, cif, partita iva",
    "iban": "iban number, iban no",
    "bank_account": "bank account number, bank account no, kontonummer",
    "vendor_code": "vendor no, vendor number, vendor id, supplier code, supplier no, supplier id, "
    "supplier number, creditor number, kreditornummer, kreditorennummer, lieferantennummer",
    "expense_account": "gl account, ledger account, nominal code, aufwandskonto, sachkonto",
    "cost_centre": "cost center, kostenstelle",
}
COLUMNS = {name: headings.split(", ") for name, headings in _HEADINGS.items()}
_NO_VALUE = re.compile(r"(?i)-+|#?n/a|none|null").fullmatch
_ROUNDED = re.compile(r"\d[.,]\d+E\+\d+").fullmatch
_AS_NUMBER = re.compile(r"[1-9]\d{0,2}([ ,.']\d{3})+|\d+[.,]00?").fullmatch
_ROLE = Party.Role.SUPPLIER


@dataclass
class Report:
    created: int = 0
    updated: int = 0
    # A sentence for each row that was left out.
    skipped: list[str] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)


def import_suppliers(file: IO[bytes], *, user: User) -> Report:
    """Adds and never removes, so it is safe to repeat. Only an admin may: accounts are trusted."""
    require_admin(user, "import suppliers")
    data, report = file.read(MAX_BYTES + 1), Report()
    rows = read_table(data, COLUMNS, required=["name"], warn=report.warnings.append)
    if not rows:
        raise InvalidError("The table has no rows below its headings.")
    if len(rows) > MAX_SUPPLIERS:
        raise TooLargeError(f"A file may list at most {MAX_SUPPLIERS:,} suppliers.")
    report.warnings += _doubtful_codes(rows)
    # In short transactions, so that clerks can go on accepting.
    for start in range(0, len(rows), ROWS_A_TRANSACTION):
        with transaction.atomic():
            Policy.lock()
            for row in rows[start : start + ROWS_A_TRANSACTION]:
                try:
                    is_new = _import(_checked(row), user)
                except InvalidError as error:
                    report.skipped.append(f"Row {row.number}: {error.message}")
                else:
                    report.created += is_new
                    report.updated += not is_new
    queues.update_waiting()
    return report


def _doubtful_codes(rows: list[Row]) -> Iterator[str]:
    """4.000 may be an account's code, or the code 4000 as a spreadsheet shows a number."""
    for name, caption in LEDGER_FIELDS.items():
        if row := next((row for row in rows if _AS_NUMBER(row.text(name))), None):
            yield (
                f"Row {row.number}: the {caption.lower()} “{row.text(name)}” is kept as it stands. "
                "If a spreadsheet wrote it as a number, format its column as text and import again."
            )


def _checked(row: Row) -> dict[str, str]:
    texts = {name: cell.text for name, cell in row.cells.items() if not _NO_VALUE(cell.text)}
    for text in texts.values():
        if len(text) > MAX_CELL:
            raise InvalidError(f"A cell has more than {MAX_CELL} characters.")
        if _ROUNDED(text):
            raise InvalidError(f"A spreadsheet has rounded {text}. Format its column as text.")
        if re.fullmatch("#[A-Z/0]+[!?]", text):
            raise InvalidError(f"A cell holds the error {text}.")
    if not keys.name_key(texts.get("name")):
        raise InvalidError("The name is missing.")
    if "iban" in texts and not checksum("iban", texts["iban"]):
        raise InvalidError(f"The IBAN {texts['iban']} fails its checksum.")
    return texts


def _import(texts: dict[str, str], user: User) -> bool:
    """Returns whether the supplier is new."""
    name, tax_id = texts["name"], texts.get("tax_id", "")
    by_tax_id, by_name = known_as(_ROLE, "tax_id", tax_id), known_as(_ROLE, "name", name)
    if not by_tax_id and by_name and keys.tax_key(tax_id) and keys.tax_key(by_name.tax_id):
        raise InvalidError(f"{by_name} is known under another tax id, {by_name.tax_id}.")
    supplier = by_tax_id or by_name or Party(role=_ROLE, name=name)
    is_new = supplier.pk is None
    supplier.tax_id = supplier.tax_id or tax_id
    supplier.ledger |= {each: texts[each] for each in LEDGER_FIELDS if each in texts}
    supplier.save()
    for kind, text, owner in (("name", name, by_name), ("tax_id", tax_id, by_tax_id)):
        key = KEY_OF[kind](text)
        if owner == supplier:
            supplier.identifiers.filter(kind=kind, key=key).update(entered=True)
        elif key and owner is None:
            supplier.identifiers.create(kind=kind, key=key, text=text, entered=True)
    for kind in ("iban", "bank_account"):
        if key := keys.plain_key(texts.get(kind)):
            _add_account(supplier, kind, key, texts[kind], user)
    return is_new


def _add_account(supplier: Party, kind: str, key: str, number: str, user: User) -> None:
    """One that is in doubt stays so: the ledger may have had it from the doubtful invoice."""
    if known_account(supplier, kind, key):
        return
    how = "Imported with the list of suppliers."
    supplier.accounts.create(
        key=key,
        number=number,
        trusted=True,
        verified_at=timezone.now(),
        verified_by=user,
        verification=how,
    )
    history.event(None, user, Event.Action.VERIFIED, f"{number} of {supplier}: {how}").save()
