import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.test import Client
from drf_spectacular.validation import validate_schema

from extraction.reading import limits
from review import actions
from review.models import Document
from tests.review.program import refusal, schema
from tests.review.seed import OTHER_IBAN, edited, invoice_pdf, seed


def accept(api, document, body):
    return api.post(f"/api/documents/{document.pk}/accept/", body, "application/json")


def test_files_are_taken_read_and_given_back(api, run_tasks):
    pdf = invoice_pdf()
    files = [SimpleUploadedFile("Kørsel.pdf", pdf), SimpleUploadedFile("b.pdf", b"")]
    response = api.post("/api/documents/", {"file": files})
    good, bad = response.json()
    assert (response.status_code, good["status"], bad["error"]["code"]) == (202, "queued", "empty")

    url = f"/api/documents/{good['id']}/"
    assert api.get(url).json()["fields"] == {}
    run_tasks()
    assert api.get(url).json()["status"] == "review"
    original = api.get(f"{url}file/", headers={"Accept": "application/pdf"})
    assert original.getvalue() == pdf
    assert original["Content-Disposition"] == "attachment; filename*=utf-8''K%C3%B8rsel.pdf"


def test_corrections_lie_over_what_was_read(api):
    document = seed(order_id="1", lines=[{"description": "Paper"}], text=["1.200,00 228,00"])
    read = api.get(f"/api/documents/{document.pk}/").json()
    lines = [*read["lines"], {"description": "Toner", "quantity": "1.250"}]
    response = accept(
        api, document, {"fields": {"number": "A 7", "order_id": None}, "lines": lines}
    )

    accepted = response.json()
    assert (response.status_code, accepted["status"]) == (200, "accepted")
    assert accepted["fields"]["number"]["value"] == "A 7"
    assert accepted["fields"]["total"] == read["fields"]["total"]
    assert "order_id" not in accepted["fields"]
    assert [line.get("quantity") for line in accepted["lines"]] == [None, "1.25"]
    assert b">A 7<" in api.get(f"/api/documents/{document.pk}/ubl/").getvalue()


def test_an_accept_needs_no_body(api):
    assert api.generic("POST", f"/api/documents/{seed().pk}/accept/").status_code == 200


def test_flags_are_confirmed_by_their_codes(api, clerk):
    actions.accept(seed(number="7"), user=clerk)
    document = seed(number="7", iban=OTHER_IBAN)
    response = accept(api, document, {"confirm": ["duplicate"]})
    assert refusal(response) == (409, "unconfirmed")
    assert [flag["code"] for flag in response.json()["flags"]] == ["account_changed"]
    assert accept(api, document, {"confirm": ["duplicate", "account_changed"]}).status_code == 200
    assert refusal(accept(api, document, {})) == (409, "wrong_state")


def test_ledger_codes_come_from_the_corrected_supplier(api, clerk):
    first = seed()
    actions.accept(first, user=clerk, entry=edited(first, ledger={"vendor_code": "V1"}))
    body = {"fields": {"seller_name": "New", "seller_tax_id": None}, "ledger": {"cost_centre": "9"}}
    assert accept(api, seed(), body).json()["ledger"] == {"cost_centre": "9"}
    assert accept(api, seed(), {}).json()["ledger"] == {"vendor_code": "V1"}


@pytest.mark.parametrize(
    "body",
    [
        [],
        {"field": {}},
        {"fields": {"totl": "1"}},
        {"fields": {"total": 12.5}},
        {"fields": {"total": "NaN"}},
        {"fields": {"total": "9" * 40}},
        {"fields": {"total": None}},
        {"fields": {"total": {"value": "1.00"}}},
        {"fields": {"order_id": {"value": "7"}}},
        {"fields": {"document_type": "letter"}},
        {"lines": [1]},
        {"lines": [{"amount": "x"}]},
        {"confirm": "duplicate"},
        {"revision": "1"},
    ],
)
def test_a_bad_body_is_refused(api, body):
    assert refusal(accept(api, seed(), body)) == (400, "invalid")
    assert Document.objects.get().status == "review"


def test_every_refusal_has_one_shape(api, monkeypatch):
    document = seed()
    url = f"/api/documents/{document.pk}/"
    assert refusal(Client().get(url)) == (401, "not_authenticated")
    assert refusal(api.put(url)) == (405, "method_not_allowed")
    assert refusal(api.delete(url)) == (403, "not_allowed")
    assert refusal(api.get("/api/documents/?page=9")) == (404, "not_found")
    assert refusal(api.get("/api/documents/?status=lost")) == (400, "invalid")
    assert refusal(api.get(f"/api/documents/?company={'9' * 30}")) == (400, "invalid")
    assert refusal(api.act("documents/bulk", action="\ud800", ids=[1])) == (400, "invalid")
    unexplained = api.act(f"documents/{document.pk}/reject").json()
    assert unexplained["errors"]["reason"]["code"] == "required"
    assert refusal(api.get(f"{url}ubl/")) == (409, "wrong_state")
    assert refusal(api.post("/api/documents/")) == (400, "invalid")
    assert refusal(api.post(f"{url}accept/", {"a": "b"})) == (415, "unsupported_media_type")
    assert refusal(accept(api, document, "{")) == (400, "parse_error")
    assert refusal(accept(api, document, {"revision": 99})) == (409, "stale")
    for missing in ("documents/0/", "documents/x/", f"documents/{'9' * 30}/", "documents"):
        assert refusal(api.get(f"/api/{missing}")) == (404, "not_found")
    monkeypatch.setattr(limits, "MAX_BYTES", 100)
    large = SimpleUploadedFile("a.pdf", bytes(100_000))
    assert refusal(api.post("/api/documents/", {"file": large})) == (413, "too_large")


def test_a_session_needs_its_csrf_token(clerk):
    client = Client(enforce_csrf_checks=True)
    client.force_login(clerk)
    assert refusal(accept(client, seed(), {})) == (403, "permission_denied")


def test_the_list_filters_sorts_and_pages(api, clerk):
    early = seed(number="EARLY", issue_date="2026-01-05", due_date=None)
    dollars = actions.accept(seed(currency="USD"), user=clerk)
    credit = seed(document_type="credit_note", total="5.00")

    def ids(query):
        return [each["id"] for each in api.get(f"/api/documents/?{query}").json()["results"]]

    assert ids("") == ids("status=review&status=accepted") == [early.pk, dollars.pk, credit.pk]
    assert ids("q=early") == ids("issued_until=2026-01-05") == [early.pk]
    assert ids("currency=USD") == ids("accepted_from=2020-01-01T00:00Z") == [dollars.pk]
    assert ids(f"supplier={dollars.supplier_id}&status=accepted&exported=false") == [dollars.pk]
    assert ids("flagged=true") == [credit.pk]
    assert ids("exported=true") == ids("on_hold=true") == []
    first = api.get("/api/documents/?sort=total&page_size=2").json()
    assert (first["count"], first["results"][0]["total"]) == (3, "-5.00")
    assert [each["id"] for each in api.get(first["next"]).json()["results"]] == [dollars.pk]


def test_a_program_does_a_clerks_whole_day(api, colleague):
    first, second = seed(text=["Total 5"]), seed()
    url = f"documents/{first.pk}"
    assert api.act("documents/next").json()["id"] == first.pk
    assert actions.claim_next(colleague) == second
    assert refusal(api.act(f"documents/{second.pk}/claim")) == (409, "wrong_state")
    assert api.get(f"/api/{url}/pages/1/").json()["lines"][0][1]["text"] == "5"

    draft = api.patch(f"/api/{url}/", {"fields": {"order_id": "PO-1"}}, "application/json").json()
    assert (draft["status"], draft["fields"]["order_id"]["value"]) == ("review", "PO-1")
    mistyped = api.patch(f"/api/{url}/", {"fields": {"total": "1o"}}, "application/json")
    assert list(mistyped.json()["errors"]) == ["total"]
    held = api.act(f"{url}/hold", note="Ask", owner="colleague").json()
    assert held["hold"] == {"note": "Ask", "owner": "colleague"}
    assert api.act("documents/next").status_code == 204
    steps = [
        ("release", {}, "review"),
        ("skip", {}, "review"),
        ("claim", {}, "review"),
        ("unclaim", {}, "review"),
        ("reject", {"reason": "Not ours"}, "rejected"),
        ("undo", {}, "review"),
        ("accept", {}, "accepted"),
        ("void", {"reason": "Paid twice"}, "rejected"),
    ]
    for step, body, status in steps:
        answer = api.act(f"{url}/{step}", **body).json()
        assert answer["status"] == status, step
    assert answer["fields"]["order_id"]["value"] == "PO-1"

    outcome = api.act("documents/bulk", action="reject", ids=[first.pk, second.pk, 99], note="No")
    assert outcome.json()["done"] == [second.pk]
    assert [each["id"] for each in outcome.json()["skipped"]] == [first.pk, 99]


def test_a_failed_document_is_retried_keyed_and_deleted(api, admin_client, run_tasks):
    (made,) = api.upload(b"no invoice")
    url = f"documents/{made['id']}"
    assert api.act(f"{url}/retry").json()["status"] == "queued"
    run_tasks()
    assert refusal(api.get(f"/api/{url}/highlighted/")) == (409, "wrong_state")
    assert api.act(f"{url}/key").json()["status"] == "review"
    assert admin_client.delete(f"/api/{url}/").status_code == 204
    assert not Document.objects.exists()


def test_the_schema_is_valid_and_served(api):
    validate_schema(schema())
    assert api.get("/api/schema/").json()["paths"].keys() == schema()["paths"].keys()


def test_a_token_is_shown_once_and_can_be_revoked(clerk_client):
    key = clerk_client.post("/api/token/").context["key"]
    program = Client(headers={"Authorization": f"Token {key}"})
    assert program.get("/api/documents/").status_code == 200
    assert key not in clerk_client.get("/api/token/").text + clerk_client.post("/api/token/").text
    clerk_client.post("/api/token/", {"revoke": ""})
    assert refusal(program.get("/api/documents/")) == (401, "authentication_failed")
