"""The parts of the e-invoice code lists that this package writes and reads."""

from extraction.parsers.text import fold

UBL = "urn:oasis:names:specification:ubl:schema:xsd:"

# UNTDID 5305, by the field registry's names.
TAX_CATEGORY_CODES = {
    "standard": "S",
    "zero": "Z",
    "exempt": "E",
    "reverse_charge": "AE",
    "intra_community": "K",
    "export": "G",
    "outside_scope": "O",
}

# UNTDID 4461.
TRANSFER, DIRECT_DEBIT, OTHER_MEANS = "30", "49", "1"

# UN/ECE Recommendations 20 and 21, with the words that invoices print for each code.
ONE_UNIT, OTHER_UNIT = "C62", "ZZ"
_UNIT_WORDS = {
    ONE_UNIT: "x × unit units u un und ud uds enhed enhet unité unidad item items",
    "H87": "pc pcs pce pces piece pieces st stk stck stück stuk stuks pz szt ks db buc kom kpl vnt",
    "EA": "each",
    "SET": "sets sæt satz",
    "PR": "pair pairs paar par paire",
    "LS": "psch pauschal pausch forfait",
    "XBX": "box boxes karton carton",
    "XPK": "pack pkg pk pkt pak paket",
    "MIN": "mins minute minutes minuten",
    "HUR": "h hr hrs hour hours std stunde stunden tim time timer timmar uur ore hod godz óra"
    " heure heures hora horas",
    "DAY": "days tag tage jour jours dag dage dagar dagen día días giorni",
    "WEE": "week weeks woche wochen semaine uge",
    "MON": "mo month months monat monate mois md mdr mån maand mes mese kk",
    "ANN": "yr year years jahr jahre an år jaar año anno",
    "GRM": "g",
    "KGM": "kg",
    "TNE": "ton tonne tonnes",
    "LBR": "lb lbs",
    "MLT": "ml",
    "LTR": "l liter litre litres",
    "MMT": "mm",
    "CMT": "cm",
    "MTR": "m lfm meter metre metres",
    "KMT": "km",
    "MTK": "m2 m² qm",
    "MTQ": "m3 m³",
    "KWT": "kw",
    "KWH": "",
    "MWH": "",
    "E34": "gb",
    "P1": "%",
}
_UNIT_BY_WORD = {
    fold(word): code for code, words in _UNIT_WORDS.items() for word in (code, *words.split())
}
# With those that only e-invoices use.
UNIT_CODES = frozenset({*_UNIT_WORDS, "IE", "KW", "NAR", "NMP", "E48", "QAN", "SEC", "XPP", "XPX"})


def unit_code(unit: str | None) -> str:
    if unit is None:
        return ONE_UNIT
    if unit in UNIT_CODES:
        return unit
    return _UNIT_BY_WORD.get(fold(unit).rstrip("."), OTHER_UNIT)
