from datetime import timedelta

import pytest
from django.utils import timezone
from hypothesis import given
from hypothesis import strategies as st
from playwright.sync_api import expect

from review.models import Acceptance, Document, Reading
from tests.review.seed import edited, seed
from tests.support.browser import assert_accessible
from tests.support.clerk import accept
from tests.support.seeded import seeded
from tests.training.learning.history import stored_version
from training import plots


def accepted(user, *, days_ago=0, version=None, seller="Nordlicht Papier GmbH", **corrections):
    document = seed(seller_name=seller, seller_tax_id=None)
    accept(document, edited(document, **corrections), user)
    then = timezone.now() - timedelta(days_ago)
    Document.objects.filter(pk=document.pk).update(uploaded_at=then, accepted_at=then)
    Reading.objects.filter(pk=document.pk).update(model_version=version)
    return document


def test_it_counts_corrections_by_field_supplier_time_and_version(page, clerk):
    def rows(subject):
        return page.get_by_role("region", name=f"Corrections by {subject}").locator("tbody tr")

    def show(span, model):
        page.get_by_label("The last").select_option(span)
        page.get_by_label("Read by").select_option(model)
        page.get_by_role("button", name="Show").click()

    version = stored_version()
    accepted(clerk, days_ago=100, order_id="1")
    accepted(clerk, days_ago=3, seller="Kern & <Söhne>", order_id="2", number="X-1")
    accepted(clerk, days_ago=3, seller="Kern & <Söhne>", order_id="3")
    accepted(clerk, version=version)
    accepted(None, version=version)
    Acceptance.objects.filter(pk=accepted(clerk).pk).update(imported=True)
    seed()

    page.goto("/")
    page.get_by_role("link", name="Dashboard").click()
    expect(page.locator("dd")).to_have_text(["5", "4", "50%", "0.75"])
    expect(rows("field").locator("th")).to_have_text(["Order number", "Invoice number"])
    expect(rows("supplier")).to_contain_text(["Kern & <Söhne>"])
    expect(rows("model").locator(".number")).to_have_text(["0 of 2", "2 of 2"])
    expect(page.locator("circle")).to_contain_text([": 0%", ": 100%"])
    assert_accessible(page)

    show("26 weeks", "Shipped model")
    expect(page.locator("dd")).to_have_text(["4", "3", "0%", "1.33"])
    show("24 months", str(version))
    expect(page.locator("dd")).to_have_text(["2", "2", "100%", "0.00"])


def test_an_empty_install_and_a_mistyped_address(clerk_client):
    assert "No invoice was uploaded" in clerk_client.get("/dashboard/?span=x&version=²").text


@seeded
@given(st.lists(st.tuples(st.integers(0, 10**6), st.integers(0, 50)), min_size=1, max_size=30))
def test_columns_stay_inside_their_plot_and_to_scale(stacks):
    one, other = zip(*stacks, strict=True)
    plot = plots.columns(list(map(str, range(len(stacks)))), {"One": one, "Other": other})
    top = int(plot.levels[-1].text.replace(",", ""))
    assert sum(each.height for each in plot.blocks) == pytest.approx(100 * sum(one + other) / top)
    assert all(each.y > -1e-9 and 0 < each.x < 100 - each.width for each in plot.blocks)
