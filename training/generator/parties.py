"""Made-up companies and people, with their addresses and numbers."""

import re
import string
import unicodedata
from dataclasses import dataclass
from typing import NamedTuple

from stdnum import iban

from extraction.parsers.identifiers import checksum
from training.generator.dice import Dice
from training.generator.locales import Country, Scheme

_ONSETS = [
    "b",
    "br",
    "c",
    "ch",
    "cl",
    "d",
    "f",
    "fl",
    "g",
    "gr",
    "h",
    "j",
    "k",
    "l",
    "m",
    "n",
    "p",
    "pr",
    "qu",
    "r",
    "s",
    "sk",
    "st",
    "t",
    "tr",
    "v",
    "w",
    "x",
    "z",
]
_RHYMES = [
    "a",
    "e",
    "i",
    "o",
    "u",
    "y",
    "an",
    "ar",
    "en",
    "er",
    "ex",
    "ia",
    "in",
    "io",
    "is",
    "ix",
    "on",
    "or",
    "os",
    "um",
    "us",
    "al",
    "el",
    "it",
    "ec",
]


class Identifier(NamedTuple):
    caption: str
    value: str


@dataclass(frozen=True)
class Party:
    country: Country
    name: str
    brand: str
    person: str
    street: str
    postcode: str
    city: str
    region: str
    phone: str
    domain: str
    email: str
    tax_ids: list[Identifier]
    register_ids: list[Identifier]
    bank: str
    iban: str
    bic: str
    account: Identifier | None
    bank_code: Identifier | None


def without_accents(text: str) -> str:
    letters = unicodedata.normalize("NFKD", text)
    return "".join(each for each in letters if not unicodedata.combining(each))


def invented_word(dice: Dice) -> str:
    syllables = range(dice.choice((1, 2, 2, 2, 3)))
    return "".join(dice.choice(_ONSETS) + dice.choice(_RHYMES) for _ in syllables).title()


def person(dice: Dice, country: Country) -> str:
    first, last = dice.choice(country.local.first), dice.choice(country.local.last)
    forms = {"{0} {1}": 30, "{1} {0}": 2, "{0[0]}. {1}": 1, "{1}, {0}": 1, "{0} {2}. {1}": 1}
    return dice.weighted(forms).format(first, last, dice.pattern("?"))


def identifier(dice: Dice, scheme: Scheme) -> Identifier:
    return Identifier(dice.usual(scheme["captions"]), dice.pattern(dice.usual(scheme["patterns"])))


def tax_id(dice: Dice, scheme: Scheme, country: Country) -> Identifier:
    """With the right check digit, where that is the last."""
    caption, value = identifier(dice, scheme)
    if dice.chance(0.02):
        # A country that has no language file, or a slip of the pen.
        odd = dice.choice((country.code, "??", "")) + "#" * dice.randint(6, 13)
        return Identifier(caption, dice.pattern(odd + dice.choice(("", "", "?", "?#"))))
    variants = [value, *(value[:-1] + digit for digit in string.digits if value[-1].isdigit())]
    valid = (each for each in variants if checksum("tax_id", each, country.code) is not False)
    return Identifier(caption, next(valid, value))


def make_iban(dice: Dice, country: Country) -> str:
    if not country.iban:
        return ""
    account = dice.pattern("#" * dice.randint(12, 24) if dice.chance(0.015) else country.iban)
    number = country.code + iban.calc_check_digits(f"{country.code}00{account}") + account
    forms = {
        " ".join(re.findall(".{1,4}", number)): 6,
        number: 4,
        f"{number[:4]} {number[4:12]} {number[12:]}": 0.4,
    }
    return dice.weighted(forms)


def _brand(dice: Dice, country: Country) -> str:
    local = country.local
    last, word = dice.choice(local.last), dice.choice(local.words).title()
    return dice.weighted({
        invented_word(dice): 5,
        invented_word(dice).upper(): 1.5,
        last: 3,
        word: 3,
        f"{word} {dice.choice(local.words).title()}": 2,
        word + dice.choice(("Tech", "Net", "Soft", "Pro", "Lab", "24", ".com", "-IT")): 1,
        dice.pattern(dice.choice(("???", "??", "????", "?&?", "?%?", "?.?."))): 2,
        f"{last} {dice.choice('&&+')} {dice.choice(local.last)}": 1,
        dice.choice(local.cities): 1,
        person(dice, country): 0.7,
        dice.pattern(dice.choice(("%. ", "% ", "%#", "%## "))) + word: 0.4,
        invented_word(dice).lower(): 0.6,
        invented_word(dice) + word: 0.8,
    })  # fmt: skip


def _company(dice: Dice, country: Country, brand: str) -> str:
    trades = country.language.values["trades"]
    parts = [brand]
    for _ in range(dice.weighted({0: 4, 1: 5, 2: 1.3})):
        trade = dice.choice(trades if dice.chance(0.75) else country.local.words)
        parts.insert(0 if dice.chance(0.15) else len(parts), trade[0].upper() + trade[1:])
    if dice.chance(0.12):
        words = dice.choices([dice.choice(trades), *dice.choices(country.local.words, k=2)], k=2)
        parts += words if dice.chance(0.5) else [word.title() for word in words]
    if dice.chance(0.08):
        parts.append(dice.choice([*country.names, *dice.choices(country.local.cities, k=3)]))
    if len(parts) > 1 and dice.chance(0.08 * len(parts)):
        parts.insert(len(parts) - 1, dice.usual(country.language.values["connectives"]))
    if dice.chance(0.7):
        place = dice.weighted({len(parts): 30, 0: 1.5} | {len(parts) - 1: 1.2})
        parts[-1] += "," if place == len(parts) and dice.chance(0.15) else ""
        parts.insert(place, dice.usual(country.legal_forms))
    return " ".join(parts)


def make_party(dice: Dice, country: Country, private_share: float, role: str = "") -> Party:
    local = country.local
    brand = _brand(dice, country)
    if role and dice.chance(0.04):
        # Trial invoices name their parties after what they are.
        word = dice.usual(country.language.captions[dice.choice((role, role, "name"))])
        brand = dice.choice((word, f"{dice.choice(local.words)} {word}")).title()
        name = _company(dice, country, brand)
    elif dice.chance(private_share):
        name = brand = person(dice, country)
    elif dice.chance(0.12):
        name = dice.choice(local.companies)
        brand = name.split()[0].strip(",")
    else:
        name = _company(dice, country, brand)
    stem = re.sub("[^a-z0-9]", "", without_accents(brand).lower()) or "mail"
    stem = stem if dice.chance(0.8) else invented_word(dice).lower()
    domain = f"{stem}.{dice.choice((country.domain, country.domain, 'com'))}"
    mailbox = dice.choice(("info", "billing", "office", "sales", invented_word(dice).lower()))
    street = dice.choice(local.streets)
    tax_schemes = [each for each in country.tax_ids[1:] if dice.chance(0.25)]
    if dice.chance(0.85) or not tax_schemes:
        tax_schemes = country.tax_ids[:1] + tax_schemes
    return Party(
        country=country,
        name=name.upper() if dice.chance(0.15) else name,
        brand=brand,
        person=person(dice, country),
        street=dice.pattern("PO Box %###") if country.regions and dice.chance(0.1) else street,
        postcode=dice.pattern(dice.usual(country.postcodes or [""])),
        city=dice.choice(local.cities),
        region=dice.choice(country.regions or [""]),
        phone=dice.pattern(dice.usual(country.phones)),
        domain=domain,
        email=f"{mailbox}@{domain}",
        tax_ids=[tax_id(dice, scheme, country) for scheme in tax_schemes[:2]],
        register_ids=[
            identifier(dice, scheme)
            for index, scheme in enumerate(country.register_ids)
            if dice.chance(0.2 if index else 0.8)
        ],
        bank=dice.choice(country.banks),
        iban=make_iban(dice, country),
        bic=dice.pattern(f"????{country.code}??" + dice.choice(("", "", "XXX", "###"))),
        account=_one_of(dice, country.bank_accounts),
        bank_code=_one_of(dice, country.bank_codes),
    )


def _one_of(dice: Dice, schemes: list[Scheme]) -> Identifier | None:
    return identifier(dice, dice.usual(schemes)) if schemes else None
