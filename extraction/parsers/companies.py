"""Company names and their legal forms."""

import re

from extraction.parsers.text import fold

_LEGAL_FORM = re.compile(
    r"((^| )(ab|ag|and|aps|as|asa|bv|bvba|co|company|corp|corporation|doo|ek|ev|gbr|gmbh|inc"
    r"|incorporated|ivs|kft|kg|lda|limited|llc|llp|ltd|ltda|mbh|nv|ohg|oy|oyj|plc|pte|pty|pvt"
    r"|sa|sarl|sas|se|sl|spa|sp z oo|srl|sro|s r o|ug|zrt))+$"
)


def split_legal_form(name: str) -> tuple[str, str]:
    """The folded words of a name, and those of the legal form that ends it. Either may be empty."""
    words = " ".join(re.findall(r"\w+", re.sub(r"[./]", "", fold(name))))
    form = _LEGAL_FORM.search(words)
    return (words[: form.start()], form[0].strip()) if form else (words, "")
