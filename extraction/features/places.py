"""The CloudScan paper's small databases of cities, countries and postcodes."""

import re

from extraction.parsers.countries import parse_country
from extraction.parsers.text import PUNCTUATION, fold

_CITY_NAMES = """
    Amsterdam, Antwerpen, Aarhus, Aalborg, Athens, Atlanta, Auckland, Austin, Bangalore, Barcelona,
    Basel, Bergen, Berlin, Bern, Bilbao, Birmingham, Bologna, Bonn, Bordeaux, Boston, Braga,
    Bratislava, Bremen, Brisbane, Bristol, Brno, Brussel, Brussels, Bruxelles, București, Budapest,
    Calgary, Cape Town, Chennai, Chicago, Cluj-Napoca, Coimbra, Copenhagen, Cork, Dallas, Debrecen,
    Delhi, Den Haag, Denver, Dortmund, Dresden, Dubai, Dublin, Düsseldorf, Edinburgh, Eindhoven,
    Espoo, Essen, Firenze, Frankfurt, Frankfurt am Main, Gdańsk, Genève, Genova, Gent, Glasgow,
    Graz, Groningen, Győr, Göteborg, Hamburg, Hannover, Helsinki, Houston, Iași, Innsbruck,
    Johannesburg, Katowice, Košice, Kraków, Köln, København, Lausanne, Leeds, Leipzig, Liberec,
    Lille, Linz, Lisboa, Liverpool, Liège, Ljubljana, London, Los Angeles, Luxembourg, Lyon, Łódź,
    Madrid, Malmö, Manchester, Marseille, Melbourne, Miami, Milano, Miskolc, Montréal, Mumbai,
    Munich, Málaga, München, Nantes, Napoli, New Delhi, New York, Nitra, Nürnberg, Odense, Olomouc,
    Osijek, Oslo, Ostrava, Ottawa, Oulu, Palermo, Paris, Perth, Philadelphia, Phoenix, Plzeň, Porto,
    Poznań, Prague, Praha, Pune, Pécs, Riga, Rijeka, Roma, Rotterdam, Salzburg, San Diego,
    San Francisco, Seattle, Sevilla, Singapore, Sofia, Split, Stavanger, Stockholm, Strasbourg,
    Stuttgart, Sydney, Szeged, São Paulo, Tallinn, Tampere, Timișoara, Torino, Toronto, Toulouse,
    Trondheim, Turku, Uppsala, Utrecht, Valencia, Vancouver, Vantaa, Vienna, Vilnius, Warszawa,
    Washington, Wellington, Wien, Wrocław, Zagreb, Zaragoza, Zürich, Žilina
"""
_CITIES = frozenset(fold(name.strip()) for name in _CITY_NAMES.split(","))

# The postcodes of some large cities, by their first digits.
_POSTCODES = {
    "Amsterdam": r"10\d\d(?: ?[A-Z]{2})?",
    "Barcelona": r"080\d\d",
    "Berlin": r"1[023]\d{3}",
    "Bratislava": r"8[1-5]\d ?\d\d",
    "Brno": r"6[0-3]\d ?00",
    "Budapest, Wien": r"1[0-2]\d\d",
    "Frankfurt": r"60[3-5]\d\d",
    "Hamburg": r"2[02]\d{3}",
    "Helsinki, Roma": r"00\d{3}",
    "Köln": r"50[6-9]\d\d",
    "Lisboa": r"1\d{3}-\d{3}",
    "London": r"(?:[EW]C?|[NS][EW]|N)\d[A-Z\d]? ?\d[A-Z]{2}",
    "Madrid": r"280\d\d",
    "München": r"8[01]\d{3}",
    "Oslo": r"0\d{3}",
    "Paris": r"750[0-2]\d",
    "Praha, Stockholm": r"1\d\d \d\d",
    "San Francisco": r"941\d\d",
    "Toronto": r"M\d[A-Z] ?\d[A-Z]\d",
    "Warszawa": r"0[0-4]-\d{3}",
    "Zürich": r"80\d\d",
}
_POSTCODE = re.compile(rf"(?:[A-Z]{{1,2}}-)?(?:{'|'.join(_POSTCODES.values())})").fullmatch


def known_place(text: str) -> tuple[bool, bool, bool]:
    """Whether a text is a known city, a country, and a known postcode."""
    text = text.strip(PUNCTUATION)
    return fold(text) in _CITIES, bool(parse_country(text)), bool(_POSTCODE(text))
