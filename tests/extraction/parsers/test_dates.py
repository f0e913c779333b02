from datetime import date

import pytest
from babel.dates import format_date
from hypothesis import given
from hypothesis import strategies as st

from extraction.parsers.conventions import Conventions
from extraction.parsers.dates import parse_date
from tests.support.seeded import seeded

LOCALES = (
    "en_US en_GB de_DE de_AT fr_FR nl_NL es_ES it_IT pt_PT pt_BR da_DK sv_SE nb_NO fi_FI pl_PL"
    " cs_CZ sk_SK hu_HU ro_RO hr_HR sl_SI et_EE lv_LV lt_LT is_IS tr_TR"
)


@pytest.mark.parametrize(
    ("text", "day"),
    [
        ("29th March 2006", "2006-03-29"),
        ("March 29th, 2006", "2006-03-29"),
        ("1er janvier 2022", "2022-01-01"),
        ("mandag 2. maj 2016", "2016-05-02"),
        ("06maj16", "2016-05-06"),
        ("12-Dec-19", "2019-12-12"),
        ("2020. 03. 05.", "2020-03-05"),
        ("5. 3. 2020", "2020-03-05"),
        ("2.5.16", "2016-05-02"),
        ("20260314", "2026-03-14"),
        ("2026-03-14T09:30:00Z", "2026-03-14"),
        ("14/03/2026 09:30", "2026-03-14"),
        ("03/14/2026", "2026-03-14"),
        ("14 MÄRZ 2026", "2026-03-14"),
        ("14 de marzo de 2026", "2026-03-14"),
        ("14 III 2026", "2026-03-14"),
        ("Sept. 3, 2026", "2026-09-03"),
        ("\u00a02026–03–14 ", "2026-03-14"),
        ("29.02.2024", "2024-02-29"),
    ],
)
def test_dates_as_they_are_printed_and_typed(text, day):
    assert parse_date(text) == (day,)


@pytest.mark.parametrize(
    "text",
    [
        "March 2026", "mars 2020", "03/2026", "2026-03", "14 March", "14.03.", "29.02.2026",
        "13/13/2026", "1.544,00", "1 10 25", "Room 2 May 2016", "2 May 2016 Total",
        "4711/12.03.2026",
    ],
)  # fmt: skip
def test_no_day_is_invented(text):
    assert parse_date(text) == ()


def test_day_and_month_stay_open_until_the_document_decides():
    assert parse_date("04/03/2026") == ("2026-03-04", "2026-04-03")
    assert parse_date("04/03/2026", Conventions(day_first=True)) == ("2026-03-04",)
    assert parse_date("04/03/2026", Conventions(day_first=False)) == ("2026-04-03",)
    assert parse_date("04/04/2026") == ("2026-04-04",)


def test_a_swedish_date_puts_the_year_first():
    assert parse_date("16-05-02", Conventions(country="SE"))[0] == "2016-05-02"


def test_misread_digits_are_mended_only_after_ocr():
    assert parse_date("l4.O3,2026", Conventions(ocr=True)) == ("2026-03-14",)
    assert parse_date("l4.O3,2026") == ()


@pytest.mark.parametrize("locale", LOCALES.split())
@pytest.mark.parametrize("style", ["short", "medium", "long", "full"])
def test_what_a_locale_prints_is_read_back(locale, style):
    conventions = Conventions(country=locale[-2:], day_first=locale != "en_US")
    for month in range(1, 13):
        day = date(2024, month, 2 * month - 1)
        text = format_date(day, style, locale)
        assert parse_date(text, conventions)[:1] == (day.isoformat(),), text


@seeded
@given(
    st.dates(date(1970, 1, 1), date(2059, 12, 31)),
    st.sampled_from(["%d/%m/%Y", "%m/%d/%Y", "%m-%d-%y", "%d.%m.%y", "%Y/%m/%d", "%d%m%Y"]),
)
def test_the_true_day_is_among_the_readings(day, pattern):
    assert day.isoformat() in parse_date(day.strftime(pattern))
