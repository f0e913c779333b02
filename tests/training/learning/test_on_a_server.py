"""Retrains by a real training worker, started and watched in Chromium."""

import os
import re
import subprocess

from playwright.sync_api import expect

from extraction.models import ModelVersion
from review.models import Reading
from tests.review.seed import invoice_pdf
from tests.support.api import Api, wait_until_read
from tests.support.browser import assert_accessible
from tests.support.server import CLOUDSCAN, PATIENCE_SECONDS, wait_for
from tests.training.learning.history import accept_history, stored_version
from training import retraining
from training.models import Retrain


def version_that_reads(api):
    pk = api.upload(invoice_pdf())
    wait_until_read()
    return Reading.objects.get(pk=pk).model_version


def wait_for_the_retrain():
    """For as long as it gets on, since it gives way to all else on a busy machine."""
    while (seen := Retrain.objects.get()).is_open:
        unchanged = Retrain.objects.filter(is_open=True, progress=seen.progress)
        wait_for(lambda unchanged=unchanged: not unchanged.exists(), "the retrain to get on")


def test_an_admin_retrains_and_rolls_back_and_a_clerk_can_do_neither(
    server, open_page, admin, clerk
):
    accept_history(clerk)
    api, page = Api(server, clerk), open_page(admin)
    page.goto("/admin/")
    page.get_by_role("link", name="Retrains").click()
    assert_accessible(page)
    page.get_by_label("Effort").select_option("Brief")
    page.get_by_role("button", name="Retrain now").click()

    expect(page.get_by_role("progressbar")).to_be_visible()
    assert version_that_reads(api) is None
    wait_for_the_retrain()
    expect(page.locator("#live")).to_contain_text("Promoted.")
    expect(page.get_by_role("img", name="Training loss")).to_be_visible()
    expect(
        page.get_by_role("row", name=re.compile(r"^Invoice number( \d\.\d+){4}"))
    ).to_be_visible()
    assert_accessible(page)
    version = ModelVersion.active()
    assert version_that_reads(api) == version

    clerks = open_page(clerk)
    clerks.goto("/")
    expect(clerks.get_by_role("link", name="Admin")).to_have_count(0)
    token = clerks.locator("[name=csrfmiddlewaretoken]").first.input_value()
    form = {"csrfmiddlewaretoken": token, "classifier": "transformer", "effort": "brief"}
    for path, button in (("retrain/", "start/"), ("version/", "shipped/")):
        clerks.goto(f"/admin/training/{path}")
        expect(clerks).to_have_url(re.compile("/admin/login/"))
        assert (
            "/admin/login/" in clerks.request.post(f"/admin/training/{path}{button}", form=form).url
        )
    assert (Retrain.objects.count(), ModelVersion.active()) == (1, version)

    page.locator("#content").get_by_role("link", name="Model versions").click()
    assert_accessible(page)
    page.get_by_role("button", name="Roll back to the shipped model").click()
    expect(page.get_by_text("The shipped model is serving")).to_be_visible()
    assert version_that_reads(api) is None
    page.get_by_role("button", name=f"Activate {version}").click()
    expect(page.get_by_text(f"{version} is serving")).to_be_visible()
    assert version_that_reads(api) == version


def test_a_killed_retrain_leaves_the_serving_model_alone(server, clerk, admin_client):
    accept_history(clerk)
    version = stored_version(is_active=True)
    command = [*CLOUDSCAN, "retrain", "--effort", "brief"]
    process = subprocess.Popen(command, env={**os.environ, **server.environment})
    try:
        wait_for(lambda: Retrain.objects.exclude(losses=[]).exists(), "a training step")
    finally:
        process.kill()
        process.wait(PATIENCE_SECONDS)

    assert list(ModelVersion.objects.all()) == [version]
    assert version_that_reads(Api(server, clerk)) == version
    assert Retrain.objects.get().status == "running"
    assert "It broke off" in admin_client.get("/admin/training/retrain/").text
    assert retraining.open_retrain().status == "queued"
