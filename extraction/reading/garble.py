"""Noticing a text layer that does not say what the page shows."""

import re

from extraction.reading.glyphs import UNKNOWN, Run

# These make up over half of the letters in every language that we read, and under half once a
# font's letters are shifted or shuffled. Vowels alone make up a third.
_COMMON_LETTERS = "aeilnorst"
_VOWELS = "aeiouy"
_FEWEST_COMMON = 0.46
_FEWEST_VOWELS = 0.24
_LETTERS_TO_JUDGE = 80
# Codes and abbreviations follow no language, so only words with small letters are judged.
_WORD = re.compile(r"[A-Z]?[a-z]{3,}")
# A font subset that numbers its glyphs as they come starts with these signs.
_SIGNS = re.compile(r"""[!"#$%&'()*+;<=>?@]{2,}""")
# Fonts that do not name their accented letters still give them their right codes.
_ACCENTED_FIRST = re.compile("[\u0100-\u017f]")


def is_garbled(run: Run) -> bool:
    if run.unmapped:
        return not _ACCENTED_FIRST.match(run.text)
    return not run.text.isprintable() and 2 * len(UNKNOWN.findall(run.text)) > len(run.text)


def is_gibberish(text: str) -> bool:
    """Whether the fonts name their glyphs, but wrongly."""
    jumbled = sum(len(signs) for signs in _SIGNS.findall(text) if len(set(signs)) > 2)
    if jumbled > 0.15 * len(text) or text.count("(cid:") > len(text) / 20:
        return True
    letters = "".join(_WORD.findall(text)).lower()
    if len(letters) < _LETTERS_TO_JUDGE:
        return False
    common, vowels = (sum(map(letters.count, kind)) for kind in (_COMMON_LETTERS, _VOWELS))
    return common < _FEWEST_COMMON * len(letters) or vowels < _FEWEST_VOWELS * len(letters)
