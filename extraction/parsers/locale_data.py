"""Names of months, weekdays and countries, which scripts/generate_locale_data.py collects."""

import json
from importlib.resources import files

_DATA = json.loads(files(__package__).joinpath("locale_data.json").read_bytes())


def _lists(key: str) -> dict[str, list[str]]:
    return {name: joined.split("|") for name, joined in _DATA[key].items()}


# By language, each month's names from January on.
MONTH_NAMES: dict[str, list[list[str]]] = {
    language: [joined.split("|") for joined in months]
    for language, months in _DATA["months"].items()
}
WEEKDAY_NAMES = _lists("weekdays")
COUNTRY_NAMES = _lists("country_names")
COUNTRY_CURRENCIES = _lists("country_currencies")
