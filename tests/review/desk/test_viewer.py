import pytest
from django.core.files.base import ContentFile
from playwright.sync_api import expect

from extraction.document import Box
from extraction.invoice import Invoice, Value
from review.intake import upload
from tests.review.desk.clerk import accepted
from tests.review.desk.invoices import seed_with_boxes, sideways_scan, with_blank_pages_before
from tests.review.seed import IBAN, doubting, invoice_pdf, plain_fields, seed_invoice
from tests.support.server import wait_for

# The share of dark pixels on the page's picture, within an element that lies over it.
INK_UNDER = """element => {
  const canvas = element.closest(".sheet").querySelector("canvas");
  const [page, box] = [canvas, element].map((each) => each.getBoundingClientRect());
  const area = [box.x - page.x, box.y - page.y, box.width, box.height];
  const { data } = canvas.getContext("2d").getImageData(
    ...area.map((pixels) => (pixels * canvas.width) / page.width)
  );
  return data.filter((value, index) => index % 4 === 0 && value < 160).length / (data.length / 4);
}"""


def expect_mark_on(desk, text):
    def is_there():
        # Read in one go, since marks are redrawn as the server's answers come.
        mark = desk.page.evaluate(
            "document.querySelector('.mark.focused')?.getBoundingClientRect()"
        )
        word = desk.word(text).bounding_box()
        return mark and {side: mark[side] for side in word} == pytest.approx(word, abs=5)

    wait_for(is_there, f"the mark to lie on {text}")


def test_clicking_and_dragging_on_a_text_pdf_fills_fields(desk, tmp_path):
    missed = dict.fromkeys(("number", "iban", "buyer_name"))
    document = seed_with_boxes(tmp_path, number="R-4711", total="119.00", misread=missed)
    desk.open(document)

    expect(desk.cell("number")).to_be_focused()
    desk.word("R-4711").click()
    expect(desk.cell("number")).to_have_value("R-4711")
    expect(desk.cell("number")).to_be_focused()
    expect_mark_on(desk, "R-4711")
    assert desk.word("R-4711").evaluate(INK_UNDER) > 0.1

    desk.cell("buyer_name").focus()
    desk.drag("Harbour", "Tools")
    expect(desk.cell("buyer_name")).to_have_value("Harbour Tools")
    desk.word("Ltd").click(modifiers=["Shift"])
    expect(desk.cell("buyer_name")).to_have_value("Harbour Tools Ltd")

    desk.cell("iban").focus()
    desk.word("0532").click()
    expect(desk.cell("iban")).to_have_value(IBAN)


def test_a_sideways_scan_shows_upright_and_its_words_fill_fields(desk, clerk):
    scan = sideways_scan(number="R-4711", net_total="100.00", tax_total="19.00", total="119.00")
    [document] = upload(ContentFile(scan, name="scan.png"), user=clerk)
    desk.open(document)
    wait_for(document.pages.exists, "the scan to be read")
    expect(desk.page.locator(".page.drawn .word").first).to_be_attached()
    expect(desk.cell("order_id")).to_be_visible()

    sheet = desk.page.locator(".page").bounding_box()
    assert sheet["height"] > sheet["width"]
    assert desk.word("R-4711").evaluate(INK_UNDER) > 0.1
    desk.cell("order_id").focus()
    desk.word("R-4711").click()
    expect(desk.cell("order_id")).to_have_value("R-4711")
    expect_mark_on(desk, "R-4711")

    desk.button("Rotate").click()
    desk.cell("vendor_code").focus()
    desk.word("119.00").click()
    expect(desk.cell("vendor_code")).to_have_value("119.00")
    expect_mark_on(desk, "119.00")


def test_a_click_right_before_the_accept_is_not_lost(desk, tmp_path):
    document = seed_with_boxes(tmp_path, number="R-4711")
    desk.open(document)
    desk.cell("order_id").focus()
    desk.word("R-4711").click()
    desk.press("Control+Enter")
    desk.expect_finished()
    assert accepted(document).text("order_id") == "R-4711"


def test_focus_scrolls_to_the_source_on_a_later_page(desk):
    fields = doubting(plain_fields()).fields
    total = Value(fields["total"].value, 0.99, 6, Box(0.84, 0.44, 0.91, 0.46))
    file = with_blank_pages_before(invoice_pdf(), 5)
    desk.open(seed_invoice(Invoice({**fields, "total": total}), file=file))
    expect(desk.page.locator("#page-count")).to_have_text("6")

    desk.cell("total").focus()
    expect(desk.page.locator(".mark.focused")).to_be_in_viewport()
    expect(desk.page.get_by_label("Page", exact=True)).to_have_value("6")
    expect(desk.page.locator('.page[data-number="1"]')).not_to_contain_class("drawn")

    width = desk.page.locator(".page").last.bounding_box()["width"]
    desk.button("Zoom in").click()
    assert desk.page.locator(".page").last.bounding_box()["width"] == pytest.approx(
        1.25 * width, abs=1
    )
    desk.press("Alt+PageUp")
    expect(desk.page.get_by_label("Page", exact=True)).to_have_value("5")


def test_text_can_be_selected_and_a_marked_value_leads_to_its_field(desk, tmp_path):
    desk.open(seed_with_boxes(tmp_path, number="R-4711"))
    desk.cell("seller_name").focus()
    desk.press("Alt+c")
    desk.drag("Harbour", "Ltd")
    assert desk.page.evaluate("getSelection().toString()").strip() == "Harbour Tools Ltd"
    expect(desk.cell("seller_name")).to_have_value("Nordlicht Papier GmbH")

    desk.press("Alt+c")
    desk.word("R-4711").click()
    expect(desk.cell("number")).to_be_focused()
