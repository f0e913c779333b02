"""Which known party an invoice is from or to: by tax id, then by name, then by the page's words.

A bank account never identifies anyone, since that is what a fraudster changes.
"""

import re
from collections.abc import Iterable
from difflib import get_close_matches
from typing import Literal

from django.db.models import Count

from extraction.document import Page
from extraction.fields import FIELDS, LISTS
from extraction.invoice import Invoice
from extraction.parsers.companies import split_legal_form
from review import keys
from review.models import Identifier, Party, PartyWord

Side = Literal["seller", "buyer"]
ROLES: dict[Side, str] = {"seller": Party.Role.SUPPLIER, "buyer": Party.Role.COMPANY}
KEY_OF = {Identifier.Kind.TAX_ID.value: keys.tax_key, Identifier.Kind.NAME.value: keys.name_key}

# A party is on a page that has this many of its words, and this share of them.
MIN_WORDS, MIN_SHARE = 4, 0.6
MAX_PAGE_WORDS = 900
_MIN_LETTERS = 3
_CONTACT = re.compile(r"\w@\w|www\.|https?:")


def recognise(invoice: Invoice, side: Side, *, role: str | None = None) -> Party | None:
    """The party that one side of the invoice names: by default a supplier, or our company."""
    for kind in KEY_OF:
        if party := known_as(role or ROLES[side], kind, invoice.text(f"{side}_{kind}")):
            return party
    return None


def known_as(role: str, kind: str, text: str | None) -> Party | None:
    if not (key := KEY_OF[kind](text)):
        return None
    parties = Party.objects.filter(role=role, identifiers__kind=kind, identifiers__key=key)
    return parties.order_by("pk").first()


def recognise_by_words(page: Page, side: Side) -> Party | None:
    """The one party with most of its words on the page."""
    on_page = sorted(_bag(word.text for word in page.words))[:MAX_PAGE_WORDS]
    found = dict(
        PartyWord.objects.filter(word__in=on_page, party__role=ROLES[side])
        .values_list("party")
        .annotate(found=Count("pk"))
        .filter(found__gte=MIN_WORDS)
    )
    candidates = Party.objects.filter(pk__in=found).annotate(known=Count("words"))
    matches = [party for party in candidates if found[party.pk] >= MIN_SHARE * party.known]
    return matches[0] if len(matches) == 1 else None


def is_name_missing(party: Party, page: Page) -> bool:
    """Whether the page lacks a word of the name that the party's last invoice printed."""
    name = {word for word in _bag([party.name]) if not split_legal_form(word)[1]}
    usual = name.intersection(party.words.values_list("word", flat=True))
    printed = _bag(word.text for word in page.words)
    # OCR may have misread a letter or two.
    return not all(get_close_matches(word, printed, 1, 0.75) for word in usual)


def telling_words(invoice: Invoice, side: Side, page: Page) -> set[str]:
    """The page's words that belong to one party. Captions do not: templates are shared."""
    own: list[str] = []
    others: list[str] = []
    for name, value in invoice.fields.items():
        (own if FIELDS[name].group == side else others).append(value.value)
    rows = [row for name in LISTS for row in getattr(invoice, name)]
    others += [cell.value for row in rows for cell in row.values()]
    printed = [word.text for word in page.words]
    contacts = filter(_CONTACT.search, printed) if side == "seller" else ()
    return (_bag(own) & _bag(printed) | _bag(contacts)) - _bag(others)


def _bag(texts: Iterable[str]) -> set[str]:
    words = {keys.plain_key(word) for text in texts for word in text.split()}
    return {word for word in words if len(word) >= _MIN_LETTERS}
