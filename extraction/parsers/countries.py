"""Countries, as ISO 3166 codes of two letters."""

from functools import cache

from extraction.parsers.conventions import UNKNOWN, Conventions
from extraction.parsers.locale_data import COUNTRY_NAMES
from extraction.parsers.text import PUNCTUATION, fold, tidy

# What addresses say besides the short names that CLDR has.
_OTHER_NAMES = {
    "US": "usa|united states of america|us of a|eeuu|ee uu",
    "GB": "uk|gbr|great britain|england|scotland|wales|northern ireland|großbritannien",
    "DE": "deu|brd|bundesrepublik deutschland|federal republic of germany",
    "NL": "nld|holland",
    "CZ": "cze|czech republic|česká republika|tschechische republik|république tchèque",
    "SK": "svk|slovak republic|slovenská republika",
    "IE": "irl|republic of ireland|éire",
    "HR": "hrv|republika hrvatska",
    "TR": "turkey",
    "AE": "uae",
    "HK": "hong kong|hongkong",
    "KR": "korea|republic of korea",
    "CN": "prc|pr china|people's republic of china",
    "RU": "russian federation",
    "LU": "lux|grand-duché de luxembourg",
    "AT": "aut",
    "AU": "aus",
    "BE": "bel",
    "CA": "can",
    "CH": "che",
    "DK": "dnk",
    "ES": "esp",
    "FI": "fin",
    "FR": "fra",
    "HU": "hun",
    "IN": "ind",
    "IT": "ita",
    "NO": "nor",
    "NZ": "nzl",
    "PL": "pol",
    "PT": "prt",
    "RO": "rou",
    "SE": "swe",
}
_SPELLING = str.maketrans({".": None, "-": " ", "’": "'", "&": "and"})


def parse_country(text: str, conventions: Conventions = UNKNOWN) -> tuple[str, ...]:
    """Read a country's code, or its name in any of the languages of Europe."""
    key = _key(tidy(text).strip(PUNCTUATION))
    if key.upper() in COUNTRY_NAMES:
        return (key.upper(),)
    country = countries_by_name().get(key.removeprefix("the "))
    return (country,) if country else ()


@cache
def countries_by_name() -> dict[str, str]:
    return {
        _key(name): country
        for country, names in COUNTRY_NAMES.items()
        for name in (*names, *_OTHER_NAMES.get(country, "").split("|"))
        if name
    }


def _key(name: str) -> str:
    name = fold(name)
    return name if name.isalpha() else name.translate(_SPELLING)
