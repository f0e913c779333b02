from io import BytesIO

import pypdfium2
import pytest
from django.core.files.base import ContentFile
from PIL import Image

from extraction.document import Box, Word
from extraction.parsers.conventions import Conventions
from review import actions
from review.desk.paper import value_around
from review.intake import upload
from review.models import Document
from tests.review.seed import seed


def run(client, document, command, body):
    url = f"/documents/{document.pk}/desk/{command}/"
    return client.post(url, body, content_type="application/json")


def line_of(text):
    """Each character is half as wide as the text is high."""
    words, left = [], 0
    for each in text.split(" "):
        if each:
            words.append(Word(each, left, 0, left + 5 * len(each), 10, Box(0, 0, 1, 1)))
        left += 5 * (len(each) + 1)
    return tuple(words)


@pytest.mark.parametrize(
    ("text", "clicked", "kind", "whole"),
    [
        ("Dato 2. maj 2016 Side 1", "maj", "date", "2. maj 2016"),
        ("Total 1 544,00 kr", "1", "amount", "1 544,00 kr"),
        ("Fustage 2    612,00", "612,00", "amount", "612,00"),
        ("IBAN DE89 3704 0044 0532 0130 00 BIC", "00", "iban", "DE89 3704 0044 0532 0130 00"),
        ("Invoice 4711 of May", "4711", "identifier", "4711"),
        ("no date here", "date", "date", "date"),
    ],
)
def test_a_click_takes_the_whole_value_but_not_the_next_column(text, clicked, kind, whole):
    line = line_of(text)
    span = value_around(line, [word.text for word in line].index(clicked), kind, Conventions())
    assert " ".join(line[index].text for index in span) == whole


def test_a_tiff_is_shown_as_a_pdf_with_all_its_pages(clerk_client, clerk):
    tiff, sheet = BytesIO(), Image.new("L", (200, 300), "white")
    sheet.save(tiff, "TIFF", save_all=True, append_images=[sheet])
    [document] = upload(ContentFile(tiff.getvalue(), name="fax.tif"), user=clerk)
    response = clerk_client.get(f"/documents/{document.pk}/paper/")
    assert len(pypdfium2.PdfDocument(response.getvalue())) == 2


def test_a_pdf_is_never_handed_to_the_browsers_own_viewer(clerk_client):
    response = clerk_client.get(f"/documents/{seed().pk}/paper/")
    assert response["Content-Disposition"].startswith("attachment")


def test_leaving_frees_the_invoice_and_the_one_claimed_ahead(clerk_client):
    current, ahead = seed(), seed()
    assert run(clerk_client, current, "stay", {}).json()["upcoming"]["id"] == ahead.pk
    assert Document.objects.filter(claimed_by__isnull=False).count() == 2
    run(clerk_client, current, "leave", {"upcoming": ahead.pk})
    assert not Document.objects.filter(claimed_by__isnull=False).exists()


def test_the_invoice_claimed_ahead_profits_from_the_accept_before_it(clerk_client):
    first, nameless = seed(), seed(seller_name=None)
    run(clerk_client, first, "stay", {})
    entry = run(clerk_client, first, "look", {}).json()["document"]["entry"]
    following = run(clerk_client, first, "accept", {"entry": entry}).json()["document"]
    assert following["id"] == nameless.pk
    assert following["values"]["seller_name"] == "Nordlicht Papier GmbH"


def test_an_accepted_invoice_says_what_its_ubl_lacks(clerk_client, clerk):
    document = actions.accept(seed(), user=clerk)
    standard = run(clerk_client, document, "look", {}).json()["document"]["standard"]
    assert (standard["met"], standard["higher"]) == ("UBL 2.1", "EN 16931")
    assert any("country" in gap for gap in standard["missing"])


@pytest.mark.parametrize(
    "body", ["{", [], {"revision": "new"}, {"entry": {"fields": {"colour": "red"}}}, {"owner": 999}]
)
def test_a_malformed_request_changes_nothing(clerk_client, body):
    document = seed()
    assert run(clerk_client, document, "save", body).json()["error"]["code"] == "invalid"
    assert Document.objects.get().revision == document.revision
