"""What comes in with a file stays text: in headers, in the log and in the browser."""

import logging
from io import BytesIO

from django.core.files.base import ContentFile
from django.urls import reverse
from playwright.sync_api import expect
from reportlab.pdfbase.pdfdoc import PDFDictionary, PDFName, PDFString
from reportlab.pdfgen.canvas import Canvas

from cloudscan_web.logs import SafeFormatter
from review import intake
from tests.review.seed import invoice_pdf, seed


def test_a_files_name_adds_no_header(clerk_client):
    file = ContentFile(invoice_pdf(), 'a".pdf\r\nSet-Cookie: x=1')
    (document,) = intake.upload(file, user=None)

    response = clerk_client.get(reverse("document-file", args=[document.pk]))

    assert response["Content-Disposition"] == 'attachment; filename="a\\".pdf Set-Cookie: x=1"'
    assert response["X-Content-Type-Options"] == "nosniff"


def test_text_cannot_forge_a_log_line_or_steer_a_terminal():
    record = logging.makeLogRecord({"msg": "Read %s", "args": ("æ.pdf\nERROR forged\r\x1b[2J",)})

    assert SafeFormatter().format(record) == "Read æ.pdf\n    ERROR forged\\r\\x1b[2J"


def test_a_pdfs_script_does_not_run(page):
    canvas = Canvas(file := BytesIO())
    canvas.drawString(70, 760, "Scripted")
    action = {"S": PDFName("JavaScript"), "JS": PDFString("app.alert('ran')")}
    canvas.setCatalogEntry("OpenAction", PDFDictionary(action))
    canvas.save()
    assert b"app.alert" in file.getvalue()
    dialogs, requests = [], []
    page.on("dialog", lambda dialog: (dialogs.append(dialog.message), dialog.dismiss()))
    page.on("request", lambda request: requests.append(request.url))

    page.goto(seed(file=file.getvalue()).get_absolute_url())

    expect(page.locator("canvas").first).to_be_visible()
    assert dialogs == []
    # pdf.js runs scripts only in a sandbox that it would have to load.
    assert not [url for url in requests if "sandbox" in url]
