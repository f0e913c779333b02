"""Clues to the country that a text comes from, each a weighted vote."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import cache

from extraction.parsers.countries import countries_by_name
from extraction.parsers.identifiers import VAT_PREFIXES, iban_layout
from extraction.parsers.locale_data import COUNTRY_CURRENCIES
from extraction.parsers.text import fold

Vote = tuple[str, float]

# An account, a phone or a language is nearly always the issuer's. Names and ids may be a buyer's.
_IBAN, _POSTCODE, _LOCAL_WORD, _PHONE, _VAT_ID = 4.0, 4.0, 3.5, 3.0, 3.0
_DOMAIN, _CURRENCY, _NAME, _LANGUAGE_WORD, _HINT = 2.5, 2.5, 2.0, 1.5, 1.0
_MOST_LANGUAGE_WORDS = 4

_PHONE_CODES = dict(
    re.findall(
        r"([0-9]+)([A-Z]{2})",
        "1US 7RU 20EG 27ZA 30GR 31NL 32BE 33FR 34ES 36HU 39IT 40RO 41CH 43AT 44GB 45DK 46SE 47NO"
        " 48PL 49DE 51PE 52MX 54AR 55BR 56CL 57CO 60MY 61AU 62ID 63PH 64NZ 65SG 66TH 81JP 82KR 84VN"
        " 86CN 90TR 91IN 92PK 94LK 212MA 230MU 234NG 254KE 351PT 352LU 353IE 354IS 356MT 357CY"
        " 358FI 359BG 370LT 371LV 372EE 373MD 380UA 381RS 385HR 386SI 387BA 420CZ 421SK 423LI"
        " 852HK 886TW 966SA 971AE 972IL 977NP",
    )
)
_COUNTRIES = frozenset({*_PHONE_CODES.values(), "CA"})

# Words that invoices in one language have, and those in its neighbours do not, by the countries
# that speak it. The first country is the likeliest.
_LANGUAGE_WORDS = {
    "DE AT CH": "rechnung rechnungsnummer rechnungsdatum mwst ust betrag gesamt summe und für bitte"
    " menge gutschrift",
    "FR BE CH LU CA": "facture montant tva ttc paiement pour règlement échéance quantité prix",
    "NL BE": "factuur factuurnummer factuurdatum btw totaal bedrag aantal omschrijving het",
    "ES MX AR CL CO PE": "fecha importe cantidad precio descripción imponible pago dirección",
    "IT CH": "fattura totale imponibile importo prezzo descrizione scadenza della",
    "PT BR": "fatura preço quantidade descrição vencimento contribuinte não emissão",
    "DK": "beløb ialt forfaldsdato forfald vedrørende af ydelse købt betalingsdato",
    "SE": "belopp att förfallodatum förfallodag summa och betalningsvillkor fakturanummer",
    "NO": "beløp forfallsdato forfall antall å grunnlag",
    "FI": "lasku laskun yhteensä eräpäivä viitenumero alv hinta määrä",
    "PL": "sprzedawca nabywca razem wartość płatności zapłaty ilość wystawienia",
    "CZ": "dodavatel odběratel celkem částka množství vystavení úhradě",
    "SK": "dodávateľ odberateľ celkom spolu množstvo dátum vystavenia",
    "HU": "számla összesen fizetési áfa eladó vevő teljesítés nettó",
    "RO MD": "furnizor cumpărător valoare cantitate plată preț scadentă",
    "HR BA RS": "račun ukupno pdv iznos kupac cijena količina plaćanja",
    "SI": "skupaj ddv znesek plačila kupec",
    "EE": "arve kokku käibemaks kuupäev tasuda",
    "LV": "rēķins kopā pvn apmaksas",
    "LT": "sąskaita pvm pardavėjas pirkėjas",
    "IS": "reikningur samtals vsk gjalddagi",
    "TR": "kdv toplam tutar tarihi",
    "ID": "jumlah tanggal harga ppn",
}
# Captions, company forms and currency signs that only these countries use.
_LOCAL_WORDS = {
    "US": "llc",
    "CA": "hst qst tps tvq pst",
    "GB": "hmrc £",
    "IE": "eircode",
    "AU": "abn acn bsb bpay",
    "NZ": "nzbn",
    "IN": "gstin cgst sgst igst ifsc hsn pvt ₹",
    "SG": "uen pte paynow",
    "MY": "sdn bhd",
    "DE": "hrb amtsgericht steuernummer",
    "AT": "firmenbuch firmenbuchnummer firmenbuchgericht",
    "CH": "einzahlungsschein zahlteil",
    "FR": "siret siren rcs",
    "NL": "kvk",
    "BE": "rpr bvba sprl ondernemingsnummer",
    "IT": "fiscale",
    "ES": "cif irpf",
    "PT": "atcud nipc lda",
    "BR": "cnpj cpf",
    "MX": "rfc cfdi",
    "AR": "cuit",
    "DK": "cvr",
    "SE": "bankgiro plusgiro momsreg",
    "NO": "mva foretaksregisteret",
    "FI": "tunnus oy",
    "IS": "kennitala",
    "PL": "nip regon krs zł",
    "CZ SK": "ičo dič",
    "CZ": "kč",
    "HU": "adószám kft zrt",
    "RO": "cui lei",
    "HR": "oib",
    "AE": "trn",
}
# Names of countries that are more often something else.
_MISLEADING_NAMES = frozenset({"island", "indie", "holland", "wales", "england", "chile", "turkey"})

_US_STATES = (
    "A[KLRZ]|C[AOT]|D[CE]|FL|GA|HI|I[ADLN]|K[SY]|LA|M[ADEINOST]|N[CDEHJMVY]|O[HKR]|PA|RI|S[CD]"
    "|T[NX]|UT|V[AT]|W[AIVY]|California|New York|Texas|Florida|Washington|Illinois|Massachusetts"
    "|Delaware|Colorado|Virginia|Georgia|Ohio|Pennsylvania|Oregon|Michigan|New Jersey|Carolina"
    "|Arizona|Nevada|Utah|Maryland|Minnesota|Tennessee|Wyoming|Missouri|Indiana|Wisconsin"
)
# Each group is named after its country. All begin after a space, which makes the search quick.
_POSTCODES = re.compile(
    rf" (?=[A-Z0-9])(?:(?P<US>(?:{_US_STATES})[.,]? [0-9]{{5}}(?![ -]?[0-9]{{2,3}}\b))"
    r"|(?P<CA>[A-Z][0-9][A-Z] ?[0-9][A-Z][0-9])"
    r"|(?P<GB>[A-Z]{1,2}[0-9][0-9A-Z]? [0-9][ABD-HJLNP-UW-Z]{2})"
    r"|(?P<AU>(?:NSW|VIC|Vic|Victoria|QLD|Qld|Queensland|TAS|ACT|WA|SA|NT),? [0-9]{4}(?! [0-9]))"
    r"|(?P<NL>[1-9][0-9]{3} ?[A-Z]{2}(?=,? [A-Z][a-z]))"
    r"|(?P<PL>[0-9]{2}-[0-9]{3}(?= [A-ZŁ][a-zó]))"
    r"|(?P<DE>D-[0-9]{5})|(?P<AT>AT?-[0-9]{4})|(?P<CH>CH-[0-9]{4})|(?P<DK>DK-[0-9]{4}))(?![\w-])"
)
_PREFIXED_NUMBER = re.compile(
    r"[ :]([A-Z]{2})[ -]?((?:[UEB][ -]?)?[0-9]{2}(?:[ .]?[A-Z]{4})?(?:[ .]?[0-9]){6,30})"
)
_PHONE_NUMBER = re.compile(r"\+ ?\(?([0-9]{1,3})(?:[ ()./-]{0,3}[0-9]){7}")
_NORTH_AMERICAN_PHONE = re.compile(r" (?:\([2-9][0-9]{2}\) ?|[2-9][0-9]{2}-)[0-9]{3}-[0-9]{4}\b")
_DOMAIN_NAME = re.compile(r"(?:@|www\.|//)[a-z0-9.-]{2,60}\.([a-z]{2})(?![\w-]|\.\w)")
_WORD = re.compile(r"[a-z]+|[£₹]")


def country_votes(text: str, currencies: Iterable[str] = ()) -> dict[str, float]:
    """Each country's share of the evidence. A clue counts once, however often it is printed."""
    folded = fold(text)
    words = set(_WORD.findall(folded))
    votes: dict[str, float] = defaultdict(float)
    for clues in (
        _postcodes(text),
        _accounts_and_vat_ids(text),
        _phones(text),
        _domains(folded),
        _names(folded, words),
        _local_words(words),
        _languages(words),
        _currencies(text, currencies),
    ):
        for country, weight in dict.fromkeys(clues):
            votes[country] += weight
    return votes


def _postcodes(text: str) -> Iterator[Vote]:
    return ((str(match.lastgroup), _POSTCODE) for match in _POSTCODES.finditer(text))


def _accounts_and_vat_ids(text: str) -> Iterator[Vote]:
    for prefix, rest in _PREFIXED_NUMBER.findall(text):
        length = len(prefix + rest.replace(" ", "").replace(".", ""))
        if 0 < len(iban_layout(prefix)) <= length:
            yield prefix, _IBAN
        elif prefix in VAT_PREFIXES and length >= 10:
            yield VAT_PREFIXES[prefix], _VAT_ID


def _phones(text: str) -> Iterator[Vote]:
    codes = [digits[:length] for digits in _PHONE_NUMBER.findall(text) for length in (1, 2, 3)] + [
        "1"
    ] * bool(_NORTH_AMERICAN_PHONE.search(text))
    for code in codes:
        if code in _PHONE_CODES:
            yield from _shared(["US", "CA"] if code == "1" else [_PHONE_CODES[code]], _PHONE)


def _domains(folded: str) -> Iterator[Vote]:
    for ending in _DOMAIN_NAME.findall(folded):
        country = "GB" if ending == "uk" else ending.upper()
        # Colombia's ending is sold worldwide.
        if country in _COUNTRIES and country != "CO":
            yield country, _DOMAIN


def _names(folded: str, words: set[str]) -> Iterator[Vote]:
    names = _names_by_first_word()
    for word in sorted(words.intersection(names)):
        yield from ((country, _NAME) for name, country in names[word] if name in folded)


def _local_words(words: set[str]) -> Iterator[Vote]:
    for countries, telltales in _folded_words()[0]:
        if not words.isdisjoint(telltales):
            yield from _shared(countries, _LOCAL_WORD)


def _languages(words: set[str]) -> Iterator[Vote]:
    for countries, telltales in _folded_words()[1]:
        # One word alone is as likely a name, or a word of another language.
        if (found := len(words & telltales)) > 1:
            yield from _shared(countries, _LANGUAGE_WORD * min(found, _MOST_LANGUAGE_WORDS))


def _currencies(text: str, currencies: Iterable[str]) -> Iterator[Vote]:
    for code in currencies:
        # An ISO 4217 code begins with its country's. Dollars are billed from everywhere.
        if code[:2] in _COUNTRIES and code in COUNTRY_CURRENCIES[code[:2]]:
            yield code[:2], _HINT if code == "USD" else _CURRENCY
    if "$" in text:
        yield "US", _HINT


def _shared(countries: list[str], weight: float) -> Iterator[Vote]:
    """Votes for several countries, with a lead for the first that any other clue overturns."""
    for place, country in enumerate(countries):
        yield country, weight - _HINT / 2 if place else weight


@cache
def _folded_words() -> list[list[tuple[list[str], frozenset[str]]]]:
    return [
        [(countries.split(), frozenset(fold(words).split())) for countries, words in table.items()]
        for table in (_LOCAL_WORDS, _LANGUAGE_WORDS)
    ]


@cache
def _names_by_first_word() -> dict[str, list[tuple[str, str]]]:
    names = defaultdict(list)
    for name, country in countries_by_name().items():
        is_clear = (len(name) > 3 or name in ("usa", "uk", "uae")) and name not in _MISLEADING_NAMES
        if is_clear and country in _COUNTRIES:
            names[name.split()[0]].append((name, country))
    return dict(names)
