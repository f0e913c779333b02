"""Generated invoices in a language that no model has met."""

import re
from dataclasses import replace
from functools import cache
from itertools import count, islice
from random import Random

from review.typed import REQUIRED
from training.generator import generate
from training.generator.locales import Language, countries
from training.generator.pdf import to_pdf

_PLACEHOLDER_OR_WORD = re.compile(r"\{\w+\}|[^\W\d_]+")
_SCHEMES = ("tax_ids", "register_ids", "bank_accounts", "bank_codes", "payment_references")


def invented_invoices(how_many, *, like="DE", first_seed=0, **options):
    """Pairs of a PDF and its values. Each has a layout of its own, unless `sender` is given."""
    country = invented_country(like)
    made = (
        generate(seed, country=country, scanned_share=0, **options) for seed in count(first_seed)
    )
    acceptable = (each for each in made if all(map(each.invoice.text, REQUIRED)))
    return [(to_pdf(each.document), each.invoice) for each in islice(acceptable, how_many)]


@cache
def invented_country(code):
    """A country, with each word of its captions, sentences and goods replaced by a made-up one."""
    real = max((each for each in countries() if each.code == code), key=countries().get)
    tables = (
        {key: _translated(texts) for key, texts in table.items()}
        for table in (real.language.captions, real.language.values, real.language.sentences)
    )
    schemes = {
        name: [{**each, "captions": _translated(each["captions"])} for each in getattr(real, name)]
        for name in _SCHEMES
    }
    language = Language("invented", *tables)
    return replace(real, language=language, tax_names=_translated(real.tax_names), **schemes)


def _translated(texts):
    return [_PLACEHOLDER_OR_WORD.sub(lambda match: _word(match[0]), text) for text in texts]


def _word(word):
    """Always the same for one word, of its length and case, and with no likeness to others."""
    if word.startswith("{"):
        return word
    random = Random(word.lower())
    letters = (random.choice(("bdgkmprtvxz", "aeiouy")[at % 2]) for at in range(len(word)))
    return "".join(
        new.upper() if old.isupper() else new for old, new in zip(word, letters, strict=True)
    )
