import pytest

from extraction.parsers.conventions import Conventions
from extraction.parsers.identifiers import (
    checksum,
    compact,
    parse_bic,
    parse_iban,
    parse_identifier,
    parse_tax_id,
)

OCR = Conventions(ocr=True)


@pytest.mark.parametrize(
    ("text", "identifier"),
    [
        ("#4711", "4711"),
        (" (4711), ", "4711"),
        ("12(A)", "12(A)"),
        ("00000000000000004711", "00000000000000004711"),
        ("re-2026/0042", "re-2026/0042"),
        ("=1+2", "=1+2"),
    ],
)
def test_an_identifier_loses_only_the_punctuation_around_it(text, identifier):
    assert parse_identifier(text) == (identifier,)


def test_punctuation_alone_is_no_identifier():
    assert parse_identifier(" - ") == ()


@pytest.mark.parametrize(
    "text",
    [
        "DE136695976", "de 136.695.976", "ATU13585627", "NL004495445B01", "NL 0044.95.445.B.01",
        "FR 40 303 265 045", "CHE-107.787.577 IVA", "NO 995 525 828 MVA", "GB 980 7806 84",
        "IE6433435F", "ESB58378431", "EL094259216", "27AAPFU0939F1ZV",
    ],
)  # fmt: skip
def test_valid_tax_ids_are_kept_as_printed(text):
    assert parse_tax_id(text) == (text,)
    assert checksum("tax_id", text) is True


@pytest.mark.parametrize("text", ["12.03.2026", "1 234 567.00", "Invoice 1234567", "4711"])
def test_other_text_is_no_tax_id(text):
    assert parse_tax_id(text) == ()


def test_a_tax_id_is_judged_only_where_its_scheme_is_known():
    assert checksum("tax_id", "DE136695977") is False
    assert checksum("tax_id", "13585628", "DK") is True
    assert checksum("tax_id", "13585628") is None
    assert checksum("tax_id", "12/345/67890", "DE") is None


def test_spellings_of_one_identifier_compare_equal():
    assert compact("de 136.695-976") == compact("DE136695976")
    assert compact("de89 3704\u00a00044 0532 0130 00") == "DE89370400440532013000"


def test_an_iban_is_read_by_its_shape_and_judged_by_its_checksum():
    right, wrong = "de89 3704 0044 0532 0130 00", "DE89 3704 0044 0532 0130 01"

    assert (parse_iban(right), checksum("iban", right)) == ((right,), True)
    assert (parse_iban(wrong), checksum("iban", wrong)) == ((wrong,), False)
    assert parse_iban(right[:-1]) == parse_iban("XX" + right[2:]) == ()


def test_ocr_is_mended_only_where_the_checksum_then_holds():
    assert parse_iban("DE89 37O4 0044 O532 0l30 00", OCR) == ("DE89 3704 0044 0532 0130 00",)
    assert parse_tax_id("DE13669S976", OCR) == ("DE136695976",)
    assert "DE136695977" not in parse_tax_id("DE13669S977", OCR)


def test_a_bic_names_a_country():
    assert parse_bic("COBADEFFXXX") == ("COBADEFFXXX",)
    assert parse_bic("COBAQQFF") == ()


def test_a_creditor_reference_has_a_checksum():
    assert checksum("identifier", "RF18 5390 0754 7034") is True
    assert checksum("identifier", "RF19 5390 0754 7034") is False
    assert checksum("identifier", "4711") is None
