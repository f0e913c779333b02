"""Find the words that give a document's type away, which its value alone does not tell."""

from collections.abc import Sequence
from functools import cache

from extraction.features.ngrams import NGram, ngrams_at
from extraction.features.tokens import Token
from extraction.parsers.text import PUNCTUATION, fold
from training.generator.locales import countries

_CAPTIONS = {"invoice": "invoice_title", "credit_note": "credit_title"}


def find_titles(tokens: Sequence[Token], document_type: str) -> list[NGram]:
    """N-grams that are a title of that type in any of the generator's languages, largest first."""
    titles = _titles(document_type)
    found = [
        ngram
        for at in range(len(tokens))
        for ngram in ngrams_at(tokens, at)
        if fold(ngram.text).strip(PUNCTUATION) in titles
    ]
    return sorted(found, key=lambda each: -_size(tokens[each.start]))


def _size(token: Token) -> int:
    return round(token.word.bottom - token.word.top)


@cache
def _titles(document_type: str) -> frozenset[str]:
    key = _CAPTIONS[document_type]
    return frozenset(fold(title) for each in countries() for title in each.language.captions[key])
