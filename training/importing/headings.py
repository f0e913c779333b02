"""What ledgers call their columns. A field's own name always works too."""

from extraction.fields import FIELDS
from review.models import LEDGER_FIELDS

FILE = "file"

_HEADINGS = {
    FILE: "file name|attachment|pdf|datei|dateiname|fichier|bestand|fil|filnavn",
    "document_type": "type|belegart",
    "number": "invoice|invoice number|invoice no|invoice nr|inv no|bill no|bill number"
    "|supplier invoice no|vendor invoice no|external document no|rechnungsnummer|rechnungsnr"
    "|numéro de facture|no facture|factuurnummer|fakturanummer|fakturanr|número de factura"
    "|numero fattura|számlaszám",
    "issue_date": "date|invoice date|bill date|document date|datum|rechnungsdatum|belegdatum"
    "|date de facture|factuurdatum|dato|fakturadato|fakturadatum|fecha|data",
    "due_date": "due|fällig|fälligkeit|fällig am|échéance|date d'échéance|vervaldatum"
    "|forfaldsdato|forfallsdato|förfallodatum|vencimiento|scadenza",
    "delivery_date": "lieferdatum|leistungsdatum",
    "order_id": "order no|po|po number|purchase order|bestellnummer|ordrenummer",
    "currency": "currency code|währung|devise|valuta|moneda",
    "net_total": "net|net amount|subtotal|total excl vat|amount excl vat|netto|nettobetrag"
    "|montant ht|total ht",
    "tax_total": "vat|vat amount|tax amount|mwst|ust|steuer|tva|btw|moms|iva",
    "tax_percent": "vat rate|steuersatz|momssats",
    "total": "amount|gross|gross amount|total amount|invoice total|total incl vat|amount incl vat"
    "|betrag|brutto|bruttobetrag|montant ttc|total ttc|bedrag|beløb|belopp|importe",
    "payment_reference": "kid|ocr",
    "seller_name": "supplier|supplier name|vendor|vendor name|seller|creditor|contact name"
    "|lieferant|kreditor|fournisseur|leverancier|leverandør|leverantör|proveedor|fornitore",
    "seller_tax_id": "vat number|vat no|vat id|tax id|supplier vat number|ust idnr",
    "buyer_name": "buyer|recipient",
    "vendor_code": "vendor no|supplier no|supplier code|kreditorennummer",
    "expense_account": "gl account|account code",
    "cost_centre": "cost center|kostenstelle",
}
_CAPTIONS = {
    name: each.caption for name, each in FIELDS.items() if each.group not in ("seller", "buyer")
}

COLUMNS = {
    name: [each for each in (*_HEADINGS.get(name, "").split("|"), _CAPTIONS.get(name)) if each]
    for name in (FILE, *FIELDS, *LEDGER_FIELDS)
}
