"""Currencies, from their ISO 4217 codes, signs and names."""

import re

from extraction.parsers.conventions import UNKNOWN, Conventions
from extraction.parsers.locale_data import COUNTRY_CURRENCIES
from extraction.parsers.text import DASHES, PUNCTUATION, fold, tidy

CODES = frozenset(code for codes in COUNTRY_CURRENCIES.values() for code in codes)

# Codes that are also words, names or abbreviations count only in capitals.
_WORDLIKE_CODES = (
    "ALL AMD ANG ARS BAM BOB COP CUP DOP GEL GIP KES LAK MAD MOP NAD PEN PHP RUB SAR SOS SVC TOP"
    " TRY UZS VES YER"
)

# Signs and names, with the currencies that each may mean. The first is the default.
_SIGNS = {
    "€|euro|euros|eura|eurot|euroa|euró|eurų|eiro": "EUR",
    "$|dollar|dollars|dólares": "USD CAD AUD NZD SGD HKD TWD MXN ARS CLP COP UYU JMD TTD BBD BSD"
    " BZD BMD KYD XCD FJD NAD BND GYD DOP",
    "us$|$us|us $|$ us|u$s|u$|usd$|$usd|us dollar|us dollars|us-dollar|u.s. dollars": "USD",
    "ca$|can$|cdn$|c$|$ca|$ ca|cdn|canadian dollar|canadian dollars": "CAD",
    "a$|au$|$a|$au|australian dollar|australian dollars": "AUD",
    "nz$|$nz|new zealand dollars": "NZD",
    "s$|sg$|singapore dollars": "SGD",
    "hk$|hong kong dollars": "HKD",
    "nt$|ntd": "TWD",
    "mx$|mex$": "MXN",
    "peso|pesos": "MXN ARS CLP COP UYU DOP PHP",
    "r$|reais": "BRL",
    "£|pound sterling|pounds sterling|sterling|british pounds|gb£": "GBP",
    "kr|kroner|krone|kronor|krona|kronur": "DKK SEK NOK ISK",
    "dkr": "DKK",
    "skr": "SEK",
    "nkr": "NOK",
    "fr|frs|sfr|franken|franc|francs|franchi|schweizer franken|swiss francs": "CHF XOF XAF XPF",
    "fcfa|f cfa|cfa": "XOF XAF",
    "zł|złoty|złotych|złote": "PLN",
    "kč|korun|korun českých": "CZK",
    "ft|forint": "HUF",
    "lei|leu": "RON MDL",
    "kn|kuna|kune": "HRK",
    "лв|leva": "BGN",
    "din|dinara": "RSD",
    "₺|tl": "TRY",
    "₽|руб": "RUB",
    "₴|грн": "UAH",
    "₹|indian rupee|indian rupees": "INR",
    "rs|₨|rupee|rupees": "INR PKR LKR NPR MUR",
    "¥|￥": "JPY CNY",
    "円|yen": "JPY",
    "元|rmb|yuan|cn¥": "CNY",
    "₩": "KRW",
    "₪|nis": "ILS",
    "₱": "PHP",
    "฿|baht": "THB",
    "₫": "VND",
    "₦|naira": "NGN",
    "rm|ringgit": "MYR",
    "rp|rupiah": "IDR",
    "ksh|kshs": "KES",
    "dhs|dirham|dirhams": "AED MAD",
}
# These mean something else in most of the world, so they count only where the currency is at home.
_LOCAL_SIGNS = {"r": "ZAR", "rand": "ZAR", "km": "BAM", "s/": "PEN", "dh": "MAD", "sk": "SKK"}

_MEANINGS = {
    fold(sign): tuple(codes.split()) for signs, codes in _SIGNS.items() for sign in signs.split("|")
} | {code.lower(): (code,) for code in CODES.difference(_WORDLIKE_CODES.split())}
_LONGEST = 40
_AROUND = PUNCTUATION + DASHES + "+="
_NUMBER = re.compile(r"[0-9](?:[0-9.,'’ ]*[0-9])?(?:/-)?")
# A code with a sign beside it, as in "USD $" and "€ (EUR)".
_CODE_AND_SIGN = re.compile(r"[$€£¥₹]?[ (/-]*([A-Z]{3})[ ()/-]*[$€£¥₹]?").fullmatch


def parse_currency(text: str, conventions: Conventions = UNKNOWN) -> tuple[str, ...]:
    """Read a currency that stands alone or is attached to an amount."""
    if len(text) > _LONGEST:
        return ()
    if not text.isalpha():
        text = _NUMBER.sub(" ", text, count=2 if "€" in text else 1)
    return currency_of_sign(text, conventions)


def currency_of_sign(text: str, conventions: Conventions) -> tuple[str, ...]:
    """Read a code, sign or name with nothing but punctuation around it."""
    sign = text if text.isalpha() else tidy(text).strip(_AROUND)
    if sign in CODES:
        return (sign,)
    folded = fold(sign)
    if meanings := _MEANINGS.get(folded):
        return meanings if len(meanings) == 1 else _choose(meanings, conventions)
    if code := _LOCAL_SIGNS.get(folded):
        return (code,) if code in (*conventions.currencies, *_at_home(conventions)) else ()
    if not sign.isalpha() and (match := _CODE_AND_SIGN(sign)) and match[1] in CODES:
        return (match[1],)
    return ()


def _choose(meanings: tuple[str, ...], conventions: Conventions) -> tuple[str, ...]:
    """A code printed anywhere on the document decides a shared sign; failing that, its country."""
    for code in (*conventions.currencies, *_at_home(conventions)):
        if code in meanings:
            return (code,)
    if conventions.country and meanings[0] == "USD":
        return ("USD",)
    return meanings[:4]


def _at_home(conventions: Conventions) -> list[str]:
    return COUNTRY_CURRENCIES.get(conventions.country or "", [])
