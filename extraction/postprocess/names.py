"""What is known of parties' names beyond what the classifier sees."""

from dataclasses import replace

from extraction.features.tokens import text_of
from extraction.parsers.companies import split_legal_form
from extraction.parsers.identifiers import compact
from extraction.postprocess.candidates import Candidate, merged

# A company is sooner the party than its contact person or its slogan is.
_COMPANY_ODDS = 3
_MOST_NAMES = 12


def weighed_names(candidates: list[Candidate]) -> list[Candidate]:
    names = []
    for each in merged([_up_to_legal_form(each) for each in candidates[:_MOST_NAMES]], "text"):
        words, legal_form = split_legal_form(each.value)
        if sum(map(str.isalpha, words)) > 1 and "@" not in each.value:
            names.append(each.with_odds(_COMPANY_ODDS) if legal_form else each)
    return _fuller_names_first(names)


def _up_to_legal_form(name: Candidate) -> Candidate:
    """What follows "Acme Ltd" after a comma or a break is its branch or its address."""
    tokens = name.tokens
    if not split_legal_form(name.value)[1]:
        for end in range(2, len(tokens)):
            text = text_of(tokens[:end])
            is_break = text.endswith(",") or tokens[end].phrase != tokens[end - 1].phrase
            if is_break and split_legal_form(text)[1]:
                return replace(name, value=text.rstrip(","), tokens=tokens[:end])
    return name


def _fuller_names_first(names: list[Candidate]) -> list[Candidate]:
    """A logo's "Acme" speaks for "Acme Tools Ltd" elsewhere on the page."""
    weighed = []
    for name in names:
        fuller = [
            other
            for other in names
            if other.probability > 0.6
            and set(other.tokens).isdisjoint(name.tokens)
            and compact(name.value) in compact(other.value)
        ]
        least = min((other.probability * 0.95 for other in fuller), default=1)
        weighed.append(replace(name, probability=min(name.probability, least)))
    return weighed
