import csv
import random
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from decimal import Decimal
from io import BytesIO, StringIO
from zipfile import ZipFile

import pytest
from django.core.management import CommandError, call_command
from django.db import connection

from extraction.ubl import read_e_invoice
from review import actions, exports
from review.errors import StateError
from review.exports import batches
from review.exports.table import Shape
from review.models import Batch, Document, Layout
from tests.review.program import refusal
from tests.review.seed import OTHER_IBAN, edited, flag_codes, fresh, seed
from tests.support.ubl import assert_valid_ubl

NO_SUMS = {"net_total": None, "tax_total": None}


def accept(document, user, **fields):
    entry, confirm = edited(document, **fields), ["duplicate", *flag_codes(document)]
    return actions.accept(document, user=user, entry=entry, confirm=confirm)


def rows_of(batch):
    text = b"".join(exports.of_batch(batch, "csv").chunks()).decode("utf-8-sig")
    return list(csv.DictReader(StringIO(text)))


def next_rows(user):
    with suppress(StateError):
        return rows_of(batches.create(user=user, format="csv", shape=Shape.of()))
    return []


def entries(rows):
    return [(row["entry"], row["total"], row["reverses_batch"]) for row in rows]


@pytest.mark.django_db(transaction=True)
def test_two_clerks_export_each_invoice_once_while_more_are_accepted(clerk, colleague):
    documents = [seed() for _ in range(8)]

    def work(user, own):
        try:
            return [row for each in own for row in accept(each, user) and next_rows(user)]
        finally:
            connection.close()

    with ThreadPoolExecutor(2) as pool:
        one, other = pool.map(work, (clerk, colleague), (documents[:4], documents[4:]))
    assert sorted(int(row["id"]) for row in one + other) == [each.pk for each in documents]


def test_a_correction_is_a_linked_reversal_and_a_replacement(api, clerk):
    document = accept(seed(number="A-7", total="100.00", **NO_SUMS), clerk)
    (first,) = next_rows(clerk)
    actions.undo(document, user=clerk)
    accept(document, clerk, total="90.00")
    second = api.act("batches", format="ubl").json()

    assert entries(rows_of(Batch.objects.get(pk=second["id"]))) == [
        ("reversal", "-100.00", first["batch"]),
        ("replacement", "90.00", ""),
    ]
    archive = ZipFile(BytesIO(api.fetch(f"batches/{second['id']}/file/")))
    reversal = archive.read(archive.namelist()[0])
    assert_valid_ubl(reversal)
    credit = read_e_invoice(reversal)
    assert credit.is_credit_note
    assert (credit.text("original_invoice"), credit.text("total")) == ("A-7", "100.00")
    kinds = [each["kind"] for each in api.document(document.pk)["postings"]]
    assert kinds == ["original", "reversal", "replacement"]
    assert refusal(api.act("batches")) == (409, "wrong_state")


def test_a_voided_credit_note_is_reversed_and_kept(clerk, admin):
    document = accept(seed(document_type="credit_note", total="30.00", **NO_SUMS), clerk)
    (first,) = next_rows(clerk)
    actions.void(document, user=clerk, reason="Sent in error")
    assert entries(next_rows(clerk)) == [("reversal", "30.00", first["batch"])]
    with pytest.raises(StateError, match="exported"):
        actions.delete(document, user=admin)


def test_the_ledger_hears_nothing_of_what_comes_to_nothing(clerk):
    exported = accept(seed(), clerk)
    next_rows(clerk)
    accept(actions.undo(exported, user=clerk), clerk)
    actions.void(accept(seed(), clerk), user=clerk, reason="Not ours")
    assert next_rows(clerk) == []


def test_after_any_history_the_batches_sum_to_what_is_accepted(clerk):
    chance, rows = random.Random(7), []
    kinds = ("invoice", "invoice", "credit_note")
    documents = [seed(document_type=kind, **NO_SUMS) for kind in kinds]
    for _ in range(60):
        document = fresh(chance.choice(documents))
        if document.status == "review":
            accept(document, clerk, total=chance.choice(["1.10", "20.00"]))
        elif document.status == "accepted" and chance.random() < 0.3:
            actions.void(document, user=clerk, reason="No")
        else:
            actions.undo(document, user=clerk)
        rows += next_rows(clerk) if chance.random() < 0.4 else []
    rows += next_rows(clerk)
    for document in Document.objects.all():
        booked = sum(Decimal(row["total"]) for row in rows if row["id"] == str(document.pk))
        assert booked == (document.total if document.status == "accepted" else 0)
    assert {row["entry"] for row in rows} == {"original", "reversal", "replacement"}


def test_a_batch_downloads_again_byte_for_byte(api, clerk, admin):
    accept(seed(), clerk)
    document = accept(seed(iban=OTHER_IBAN), clerk)
    columns = [{"name": name} for name in ("number", "account_unverified")]
    layout = api.act("layouts", name="Ours", columns=columns).json()
    batch = api.act("batches", layout=layout["id"]).json()

    def files():
        return [api.fetch(f"batches/{batch['id']}/file/?format={each}") for each in exports.FORMATS]

    before = files()
    actions.verify_account(document.acceptance.accounts.get(), user=admin, how="By phone")
    accept(actions.undo(document, user=clerk), clerk, number="OTHER")
    Layout.objects.all().delete()
    assert files() == before
    assert before[0].endswith(b',"yes"\r\n')
    assert api.get("/api/batches/").json()["results"] == [batch]


def test_a_batch_can_be_one_companys(api, clerk, clerk_client):
    accept(seed(buyer_name=None), clerk)
    ours = accept(seed(buyer_name="North Ltd"), clerk)
    theirs = accept(seed(buyer_name="South Ltd"), clerk)
    (company,) = api.get("/api/companies/?q=north").json()["results"]
    assert api.act("batches", company=company["id"]).json()["company"] == "North Ltd"
    assert [bool(fresh(each).exported_at) for each in (ours, theirs)] == [True, False]

    corrected = accept(actions.undo(ours, user=clerk), clerk, order_id="1")
    assert api.act("batches", company=corrected.company_id).json()["count"] == 2
    assert fresh(theirs).exported_at is None
    page = clerk_client.get(f"/exports/?company={theirs.company_id}").text
    assert "Export 1 entry" in page and "1 more names none of our companies" in page


def test_the_command_makes_a_batch_and_writes_it_again(clerk, tmp_path):
    accept(seed(), clerk)
    first, again = tmp_path / "first.xlsx", tmp_path / "again.xlsx"
    call_command("export", "--new", "--company=Harbour Tools Ltd", "--format=xlsx", "-o", first)
    call_command("export", "--batch", Batch.objects.get().pk, "-o", again)
    assert first.read_bytes() == again.read_bytes()
    with pytest.raises(CommandError, match="nothing to export"):
        call_command("export", "--new")


def test_the_month_end_totals_what_is_not_yet_exported(api, clerk):
    def owing(total, day="2026-03-10", **fields):
        return seed(total=total, issue_date=day, due_date=None, **NO_SUMS, **fields)

    accept(owing("1000.00"), clerk)
    voided = accept(owing("7.00"), clerk)
    next_rows(clerk)
    actions.void(voided, user=clerk, reason="Twice")
    accept(owing("0.10"), clerk)
    accept(owing("500.00", "2026-04-01"), clerk)
    actions.reject(owing("99.00"), user=clerk, reason="Not ours")
    owing("0.20"), owing("5.00", currency="USD", document_type="credit_note"), owing(None)

    found = api.get("/api/batches/outstanding/?until=2026-03-31").json()
    totals = ("currency", "in_review_total", "accepted_total", "total")
    assert [[row[name] for name in totals] for row in found["currencies"]] == [
        ["EUR", "0.20", "-6.90", "-6.70"],
        ["USD", "-5.00", "0.00", "-5.00"],
    ]
    assert found["without_total"] == 1


def test_an_export_is_sent_before_its_end_is_read(api, clerk, monkeypatch):
    monkeypatch.setattr(exports, "CHUNK", 1)
    first, last = accept(seed(), clerk), accept(seed(), clerk)
    chunks = api.get("/api/documents/export/").streaming_content
    assert any(first.number.encode() in chunk for chunk in chunks)
    actions.undo(last, user=clerk)
    assert list(chunks) == []
