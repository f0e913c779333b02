from datetime import date, timedelta

import pytest
from django.urls import reverse

from review import actions
from review.inbox import listing
from review.models import Document, Party
from tests.review.seed import seed

NO_SUMS = {"net_total": None, "tax_total": None, "seller_tax_id": None}


def in_days(days):
    return str(date.today() + timedelta(days))


@pytest.fixture
def documents(clerk):
    seed(number="A", seller_name="Søren Müller", total="1234.50", due_date=in_days(5), **NO_SUMS)
    seed(number="B", seller_name="<b>Bold</b> 100%", total="9.00", due_date=None, **NO_SUMS)
    seed(number="C", total="1.00", due_date=in_days(-1))
    actions.hold(seed(number="D"), user=clerk, note="Ask")
    actions.accept(seed(number="E"), user=clerk)
    actions.reject(seed(number="F"), user=clerk, reason="Spam")


def test_tabs_filters_and_orders(documents, clerk_client):
    expected = {
        "": "DCBA",
        "tab=review": "CBA",
        "tab=held": "D",
        "tab=accepted": "E",
        "tab=all&sort=received": "ABCDEF",
        "q=soren+MULLER": "A",
        "q=1.234,50": "A",
        "q=%25": "B",
        "q=nordlicht&tab=all": "FEDC",
        "flagged=on": "C",
        "due=overdue": "C",
        "due=week": "CA",
        "sort=due": "CADB",
        "sort=-due": "DACB",
        "sort=-total&tab=review": "ABC",
        "sort=supplier&tab=review": "BCA",
        "tab=x&sort=y&page=z&company=w&q=%00": "DCBA",
    }
    found = {query: clerk_client.get(f"/?{query}").context["documents"] for query in expected}
    assert {query: "".join(d.number for d in rows) for query, rows in found.items()} == expected


def test_counts_follow_the_search(documents, clerk_client):
    tabs = clerk_client.get("/?q=nordlicht").context["tabs"]
    assert [count for _, _, count in tabs] == [2, 1, 1, 0, 1, 1, 4]


def test_pages_hold_each_document_once(documents, clerk_client, monkeypatch):
    monkeypatch.setattr(listing, "PAGE_SIZE", 4)
    pages = [clerk_client.get(f"/?tab=all&page={page}").context["documents"] for page in (1, 2)]
    assert ["".join(each.number for each in page) for page in pages] == ["FEDC", "BA"]


def test_an_invoices_text_stays_text(documents, clerk_client):
    assert "&lt;b&gt;Bold" in clerk_client.get("/").text


def test_more_rows_take_no_more_queries(documents, clerk_client, django_assert_max_num_queries):
    for _ in range(10):
        seed()
    with django_assert_max_num_queries(9):
        clerk_client.get("/?tab=all")


def test_a_bulk_action_says_what_it_skipped_and_returns_to_the_list(documents, clerk_client):
    ids = list(Document.objects.filter(number__in="AC").values_list("pk", flat=True))
    url = reverse("inbox-bulk") + "?tab=review"
    response = clerk_client.post(url, {"action": "accept", "ids": ids}, follow=True)
    assert response.redirect_chain == [("/?tab=review", 302)]
    assert [str(message) for message in response.context["messages"]] == [
        "Accepted: 1 document.",
        "Skipped C.pdf. It is flagged: Sums do not add up.",
    ]


def test_the_samples_are_added_once(clerk_client):
    assert "sample invoices" in clerk_client.get("/").text
    counts = []
    for _ in range(2):
        clerk_client.post(reverse("inbox-samples"))
        counts.append(Document.objects.count())
    assert counts[0] == counts[1] > 0


def test_the_samples_can_be_accepted_as_read_and_teach_no_parties(clerk_client, run_tasks):
    clerk_client.post(reverse("inbox-samples"))
    run_tasks()
    for document in Document.objects.all():
        # They will grow old.
        body = {"confirm": ["implausible_date"]}
        url = f"/api/documents/{document.pk}/accept/"
        assert clerk_client.post(url, body, content_type="application/json").status_code == 200
    assert not Party.objects.exists()
