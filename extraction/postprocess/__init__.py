"""Step 5 of the engine, the post-processor: from a classifier's probabilities to an invoice."""

from collections.abc import Iterable, Sequence
from dataclasses import replace

from extraction.classifiers import Tagging
from extraction.credit import as_credit_note_if_negative
from extraction.features import Features
from extraction.fields import FIELDS
from extraction.invoice import Invoice, Value, Values
from extraction.postprocess import choices, confidence, flags
from extraction.postprocess.assignment import assign, ranked_candidates
from extraction.postprocess.balance import choose_balance
from extraction.postprocess.candidates import Candidate, Evidence
from extraction.postprocess.lines import line_items
from extraction.postprocess.taxes import (
    Row,
    charge_rows,
    rows_that_make_up,
    tax_rows,
    untaxed_category,
)
from extraction.postprocess.totals import choose_totals

MOST_RUNNERS_UP = 3


def postprocess(features: Features, tagging: Tagging) -> Invoice:
    evidence, ocr = Evidence(features, tagging), features.document.ocr
    if not flags.looks_like_an_invoice(evidence):
        return Invoice(ocr=ocr, flags=(*flags.unread_pages(evidence), flags.NOT_AN_INVOICE))

    ranked = ranked_candidates(evidence)
    chosen = assign(ranked)
    certainties = {
        name: confidence.assigned_certainty(name, chosen, ranked[name]) for name in ranked
    }

    lines, taxes, charges = line_items(evidence), tax_rows(evidence), charge_rows(evidence)
    totals = choose_totals(evidence, lines, taxes, charges)
    chosen |= totals.chosen
    ranked |= totals.ranked | {"currency": choices.currencies(evidence, chosen.get("total"))}
    if ranked["currency"]:
        chosen["currency"] = ranked["currency"][0]
    chosen |= choose_balance(evidence, chosen)
    chosen["document_type"] = choices.document_type(evidence)
    if method := choices.payment_method(evidence, chosen):
        chosen["payment_method"] = method
    is_proven = totals.is_proven
    if "tax_total" in chosen:
        parts = rows_that_make_up(chosen["tax_total"].number, taxes)
        taxes, is_proven = parts or taxes, is_proven and parts is not None
    if not any(row["amount"].number for row in taxes) and (category := untaxed_category(evidence)):
        taxes = [{**(taxes[0] if taxes else {}), "category": category}]

    certainties = {name: each.probability for name, each in chosen.items()} | certainties
    certainties |= totals.certainty
    if "amount_due" in chosen and chosen["amount_due"].number == chosen["total"].number:
        certainties["amount_due"] = certainties["total"]
    for name, each in chosen.items():
        if name not in totals.certainty or not totals.is_proven:
            certainties[name] *= confidence.legibility(each)
    found = (
        *flags.unread_pages(evidence),
        *flags.several_invoices(flags.invoice_starts(evidence)),
        *flags.ambiguous_dates(chosen),
    )
    invoice = Invoice(
        fields={
            name: _value(chosen[name], certainties[name], ranked.get(name, ()))
            for name in FIELDS
            if name in chosen
        },
        lines=_rows(lines),
        taxes=_rows(taxes),
        charges=_rows(charges),
        confident=not (found or confidence.rests_on_ocr(chosen))
        and confidence.is_confident(certainties, is_proven),
        ocr=ocr,
        flags=found,
    )
    return as_credit_note_if_negative(invoice)


def _value(chosen: Candidate, certainty: float, ranked: Sequence[Candidate]) -> Value:
    others = [replace(chosen, value=reading, probability=0.4) for reading in chosen.other_readings]
    others += [each for each in ranked if each.value != chosen.value]
    runners_up = tuple(each.to_value() for each in others[:MOST_RUNNERS_UP])
    return replace(chosen.to_value(certainty), runners_up=runners_up)


def _rows(rows: Iterable[Row]) -> tuple[Values, ...]:
    return tuple({column: cell.to_value() for column, cell in row.items()} for row in rows)
