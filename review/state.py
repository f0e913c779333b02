"""A document as JSON, for the review page and the API."""

from dataclasses import asdict
from typing import Any

from extraction.sums import check_sums
from extraction.ubl import conformance
from review.actions.claims import in_line
from review.checks import Facts, check
from review.content import current_entry, last_ledger, parsed, proposal_of, settled
from review.entries import Entry
from review.errors import problems_to_json
from review.history import history_of
from review.models import Document, Party, Status


def overview(document: Document) -> dict[str, Any]:
    error = {"code": document.error_code, "message": document.error_message}
    owner = document.hold_owner
    hold = {"note": document.hold_note, "owner": owner.get_username() if owner else None}
    return {
        "id": document.pk,
        "name": document.name,
        "status": document.status,
        "revision": document.revision,
        "media_type": document.media_type,
        "error": error if document.status == Status.FAILED else None,
        "rejection_reason": document.rejection_reason,
        "exported": document.exported_at is not None,
        "hold": hold if document.on_hold else None,
    }


def state(document: Document) -> dict[str, Any]:
    entry = current_entry(document)
    return {
        **overview(document),
        "proposed": proposal_of(document).to_json(),
        "entry": entry.to_json(),
        "has_draft": hasattr(document, "draft"),
        "pages": list(document.pages.values("number", "turn", "source")),
        "history": history_of(document),
        **preview(document, entry),
    }


def preview(document: Document, entry: Entry) -> dict[str, Any]:
    """What accepting this entry would come to. Writes nothing."""
    typed = parsed(document, entry)
    facts = Facts.of(document, settled(typed.invoice))
    return {
        "values": typed.values,
        "errors": problems_to_json(typed.problems),
        "sums": [asdict(mismatch) for mismatch in check_sums(typed.invoice)],
        "flags": flags_of(facts),
        "supplier": _party(facts.supplier),
        "company": _party(facts.company),
        "suggested_ledger": last_ledger(facts.supplier),
    }


def flags_of(facts: Facts) -> list[dict[str, Any]]:
    """As they are now while the document waits, and else as they were when it was decided."""
    if facts.document.status == Status.REVIEW:
        return [flag.to_json() for flag in check(facts)]
    return list(facts.document.flags)


def standard_of(document: Document) -> dict[str, Any] | None:
    """The standard that an accepted invoice's UBL meets, and what the next higher one needs."""
    if document.status != Status.ACCEPTED:
        return None
    result = conformance(document.acceptance.invoice)
    higher = "Peppol BIS 3" if result.en16931 else "EN 16931"
    return {"met": result.claim, "higher": higher, "missing": result.missing}


def postings_of(document: Document) -> list[Any]:
    return list(document.postings.order_by("pk").values("kind", "batch"))


def waiting_count() -> int:
    return in_line().count()


def _party(party: Party | None) -> dict[str, Any] | None:
    return {"id": party.pk, "name": party.name} if party else None
