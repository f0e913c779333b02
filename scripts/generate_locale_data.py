"""Write extraction/parsers/locale_data.json from the Unicode CLDR data that babel ships.

Loading this many locales at every start would be slow, so the few names that the parsers need are
kept in a file. After changing LANGUAGES or upgrading babel, run:

    .venv/bin/python scripts/generate_locale_data.py
"""

import json
from collections.abc import Iterable
from datetime import date
from pathlib import Path
from typing import Any

from babel import Locale
from babel.numbers import get_territory_currencies

TARGET = Path(__file__).parent.parent / "extraction" / "parsers" / "locale_data.json"

# Where two languages give one word different meanings, the earlier language is the default.
LANGUAGES = [
    "en", "de", "de_AT", "fr", "fr_CA", "nl", "es", "it", "pt", "da", "sv", "nb", "nn", "fi", "pl",
    "cs", "sk", "hu", "ro", "hr", "sl", "bs", "sr_Latn", "et", "lv", "lt", "is", "ca", "gl", "eu",
    "ga", "cy", "mt", "lb", "sq", "tr", "id", "ms", "af",
]  # fmt: skip
COUNTRY_NAME_LANGUAGES = LANGUAGES[: LANGUAGES.index("ca")]
# Invoices outlive currencies, so those withdrawn since this day are kept.
CURRENCIES_SINCE = date(2005, 1, 1)
CURRENCIES_AS_OF = date(2026, 6, 1)


def calendar_names(table: Any, key: int) -> list[str]:
    """The full and short names of a month or weekday, inflected and not."""
    return words(
        table[context][width][key]
        for context in ("format", "stand-alone")
        for width in ("wide", "abbreviated")
    )


def words(names: Iterable[str]) -> list[str]:
    return sorted({name.lower().rstrip(".") for name in names if name[0].isalpha()})


def main() -> None:
    locales = {language: Locale.parse(language) for language in LANGUAGES}
    currency_of = {
        country: currencies[-1]
        for country in map(str, locales["en"].territories)
        if country.isalpha() and (currencies := get_territory_currencies(country, CURRENCIES_AS_OF))
    }
    # Regions that have a currency but are no countries of ISO 3166.
    for region in ("AC", "CQ", "DG", "EA", "EU", "IC", "TA"):
        currency_of.pop(region, None)
    data = {
        "months": {
            language: ["|".join(calendar_names(locale.months, month)) for month in range(1, 13)]
            for language, locale in locales.items()
        },
        "weekdays": {
            language: "|".join(n for day in range(7) for n in calendar_names(locale.days, day))
            for language, locale in locales.items()
        },
        "country_names": {
            country: "|".join(
                words(locales[language].territories[country] for language in COUNTRY_NAME_LANGUAGES)
            )
            for country in currency_of
        },
        "country_currencies": {
            country: "|".join(
                reversed(get_territory_currencies(country, CURRENCIES_SINCE, CURRENCIES_AS_OF))
            )
            for country in currency_of
        },
    }
    TARGET.write_text(json.dumps(data, ensure_ascii=False, indent=0) + "\n", encoding="utf-8")


if __name__ == "__main__":
    main()
