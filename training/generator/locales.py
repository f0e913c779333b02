"""The language files, each with the countries that write in it."""

import tomllib
from dataclasses import dataclass
from functools import cache, cached_property
from pathlib import Path
from typing import TypedDict

from faker import Faker

LANGUAGES_FOLDER = Path(__file__).with_name("languages")
NAMES_PER_COUNTRY = 1200


class Scheme(TypedDict):
    """One kind of identifier: what it is called, and how it is written."""

    captions: list[str]
    patterns: list[str]


@dataclass(frozen=True, eq=False)
class Language:
    code: str
    captions: dict[str, list[str]]
    values: dict[str, list[str]]
    sentences: dict[str, list[str]]

    @cached_property
    def words(self) -> list[str]:
        """Everyday words of the trade, for prose and for captions that no list foresees."""
        texts = [text for texts in self.values.values() for text in texts]
        texts += self.sentences["closing"] + self.captions["other_text"]
        return sorted({word for text in texts for word in text.split() if word.isalpha()})


@dataclass(frozen=True)
class Names:
    first: list[str]
    last: list[str]
    companies: list[str]
    streets: list[str]
    cities: list[str]
    words: list[str]


@dataclass(frozen=True, eq=False)
class Country:
    """docs/generator.md says what each of these means."""

    language: Language
    code: str
    names: list[str]
    weight: float
    faker: str
    locale: str
    currency: str
    currency_signs: list[str]
    sign_first: float
    price_scale: float
    number_formats: list[str]
    date_formats: list[str]
    tax_names: list[str]
    tax_rates: list[str]
    split_taxes: list[list[str]]
    untaxed: float
    cash_rounding: str
    boxed: float
    legal_forms: list[str]
    city_formats: list[str]
    regions: list[str]
    postcodes: list[str]
    phones: list[str]
    domain: str
    iban: str
    banks: list[str]
    tax_ids: list[Scheme]
    register_ids: list[Scheme]
    bank_accounts: list[Scheme]
    bank_codes: list[Scheme]
    payment_references: list[Scheme]
    reference_share: float

    @cached_property
    def local(self) -> Names:
        """Drawn once, because Faker is slower than all the rest of an invoice."""
        faker = Faker(self.faker, use_weighting=False)
        faker.seed_instance(0)
        count = range(NAMES_PER_COUNTRY)
        return Names(
            first=[faker.first_name() for _ in count],
            last=[faker.last_name() for _ in count],
            companies=[faker.company() for _ in count],
            streets=[" ".join(faker.street_address().split()) for _ in count],
            cities=[faker.city() for _ in count],
            words=faker.words(NAMES_PER_COUNTRY) + self.language.words,
        )


def load_language(path: Path) -> list[Country]:
    data = tomllib.loads(path.read_text(encoding="utf-8"))
    language = Language(path.stem, data["captions"], data["values"], data["sentences"])
    return [Country(language, **country) for country in data["countries"]]


@cache
def countries() -> dict[Country, float]:
    """Every country, with its share of the invoices."""
    paths = sorted(LANGUAGES_FOLDER.glob("*.toml"))
    return {country: country.weight for path in paths for country in load_language(path)}
