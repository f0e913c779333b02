"""The parties on the page: letterheads, address blocks and bank details."""

import re

from training.generator.dice import Dice
from training.generator.parties import Identifier, Party, make_iban, make_party
from training.generator.sheet import Pair, Sheet
from training.generator.typesetting import (
    LEFT,
    RIGHT,
    Block,
    Text,
    aligned,
    beside,
    bold,
    gap,
    joined,
    plain,
    stack,
    untagged,
)

# A third party's words are tagged as nothing.
NOBODY = ""


def _tagged(sheet: Sheet, role: str, part: str, text: str) -> Text:
    return plain(sheet.voice.spelled(text), *([f"{role}_{part}"] if role else []))


def address(sheet: Sheet, party: Party, role: str, dice: Dice) -> list[Text]:
    """The lines from street to country."""
    case = str.upper if dice.chance(0.1) else str
    city = sheet.voice.fill(
        dice.usual(party.country.city_formats),
        postcode=_tagged(sheet, role, "postcode", party.postcode),
        city=_tagged(sheet, role, "city", case(party.city)),
        region=plain(party.region),
    )
    if dice.chance(0.05):
        city = joined([plain(party.country.code), city], dice.choice(" -"))
    lines = [_tagged(sheet, role, "street", case(party.street)), city]
    if dice.chance(0.1):
        lines.insert(dice.randint(0, 1), plain(sheet.voice.babble(dice, 2) + dice.pattern(" %#")))
    if dice.chance(0.3 if party.country is sheet.sale.country else 0.85):
        lines.append(_tagged(sheet, role, "country", case(dice.usual(party.country.names))))
    return lines


def one_line(sheet: Sheet, dice: Dice) -> Text:
    """The seller as in a return address or a footer."""
    parts = [sheet.voice.say("seller_name"), *address(sheet, sheet.sale.seller, "seller", dice)]
    if dice.chance(0.15):
        # A branch or a trading name.
        seller = sheet.sale.seller
        parts.insert(1, plain(dice.choice((f"{seller.brand} {seller.city}", seller.person))))
    return joined(parts, dice.choice((", ", " · ", " • ", " - ", " | ", " – ", " * ", " ")))


def identifiers(sheet: Sheet, party: Party, role: str, dice: Dice) -> list[Pair]:
    foreign = party.country.language is not sheet.voice.language
    local_caption = dice.usual(sheet.sale.country.tax_ids[0]["captions"])
    tax_ids = [
        Identifier(local_caption if foreign else caption, value) for caption, value in party.tax_ids
    ]
    pairs = [
        Pair(sheet.voice.fill(caption), _tagged(sheet, role, part, value))
        for part, found in (("register_id", party.register_ids), ("tax_id", tax_ids))
        for caption, value in found
        if not (foreign and part == "register_id")
    ]
    if pairs and role and dice.chance(0.1):
        pairs[-1] = Pair(sheet.voice.caption(f"{role}_tax_id"), pairs[-1].value)
    if pairs and pairs[-1].value[0].text[:2].isalpha() and dice.chance(0.06):
        pairs[-1] = Pair([], pairs[-1].value)
    if dice.chance(0.08) and role == "buyer" and pairs:
        pairs[-1] = Pair(pairs[-1].caption, [])
    return dice.jostled(pairs, 0.5)


def contacts(sheet: Sheet, party: Party, dice: Dice, share: float) -> list[Pair]:
    caption, bare = sheet.voice.caption, dice.chance(0.35)
    pairs = [
        Pair([] if bare and dice.chance(0.6) else caption("phone"), plain(party.phone)),
        Pair(caption("fax"), plain(party.phone[:-2] + dice.pattern("##"))),
        Pair([] if bare else caption("email"), plain(party.email)),
        Pair([] if bare or dice.chance(0.5) else caption("web"), plain(f"www.{party.domain}")),
        Pair(caption("contact"), plain(party.person)),
    ]
    odds = (1, 0.3, 1, 0.6, 0.25)
    return [pair for pair, odd in zip(pairs, odds, strict=True) if dice.chance(share * odd)]


def bank_details(sheet: Sheet, dice: Dice) -> list[Pair]:
    voice, seller = sheet.voice, sheet.sale.seller
    pairs = []
    if dice.chance(0.65):
        pairs.append(Pair(voice.caption("bank") if dice.chance(0.7) else [], plain(seller.bank)))
    if dice.chance(0.05):
        pairs.append(
            Pair(
                voice.caption("address"),
                joined(address(sheet, make_party(dice, seller.country, 0), NOBODY, dice), ", "),
            )
        )
    if dice.chance(0.2):
        pairs.append(Pair(voice.caption("account_holder"), voice.say("seller_name")))
    domestic_share = 0.8 if sheet.sale.reference else 0.25
    if seller.account and (not seller.iban or dice.chance(domestic_share)):
        pairs.append(Pair(voice.fill(seller.account.caption), voice.say("bank_account")))
        if seller.bank_code and dice.chance(0.7):
            pairs.append(Pair(voice.fill(seller.bank_code.caption), plain(seller.bank_code.value)))
    if seller.iban and dice.chance(0.9):
        pairs.append(Pair(voice.caption("iban"), voice.say("iban")))
        if dice.chance(0.08):
            second = plain(make_iban(dice, seller.country), "iban")
            pairs.append(Pair(voice.caption("iban"), second))
    if dice.chance(0.75 if seller.iban else 0.3):
        pairs.append(Pair(voice.caption("bic"), voice.say("bic")))
    return dice.jostled(pairs, 0.6)


def _name_lines(sheet: Sheet, party: Party, role: str, dice: Dice) -> tuple[list[Text], list[Text]]:
    """What stands above a name, and what between it and the street."""
    voice = sheet.voice
    above: list[Text] = []
    below: list[Text] = []
    salutation = voice.value("salutations") if dice.chance(0.25) else []
    if role != "seller" and party.name == party.brand and dice.chance(0.4):
        above.append(salutation)
    if role != "seller" and party.brand != party.name and dice.chance(0.3):
        caption = voice.caption("contact") if dice.chance(0.4) else []
        attention = Pair(caption, joined([salutation, plain(party.person)]))
        second = sheet.inline(attention) if dice.chance(0.75) else voice.caption("department")
        (above if dice.chance(0.25) else below).append(second)
    if role == "seller" and dice.chance(0.2):
        trade = joined([voice.value("trades"), plain(voice.babble(dice, 3).title())])
        below.append(dice.choice((voice.value("slogans"), plain(party.person), trade)))
    if dice.chance(0.05):
        below.append(joined([plain(dice.choice(("c/o", "C/O", ""))), voice.say("company")]))
    if role == "buyer" and dice.chance(0.02):
        # A postal barcode's font.
        above.append(plain("".join(dice.choices("ADFT", k=dice.randint(30, 65)))))
    if dice.chance(0.05):
        number = Pair(voice.caption(dice.choice(("number_sign", "other_id"))), voice.say("id"))
        (above if dice.chance(0.5) else below).append(sheet.inline(number))
    return above, below


def _party_form(
    sheet: Sheet, heading: str, name: Text, lines: list[Text], details: list[Pair], dice: Dice
) -> Block:
    """A caption for each line."""
    voice, own_heading = sheet.voice, dice.chance(0.75)
    rows = [Pair(voice.caption("name" if own_heading else heading), name)]
    match dice.choice(("one", "first", "each")):
        case "one":
            rows.append(Pair(voice.caption("address"), joined(lines, ", ")))
        case "first":
            rows += [
                Pair([] if at else voice.caption("address"), line) for at, line in enumerate(lines)
            ]
        case "each":
            keys = zip(("street", "city"), lines, strict=False)
            rows += [Pair(voice.caption(key), line) for key, line in keys]
    rows = [*rows, *details]
    if dice.chance(0.2):
        rows.insert(
            0, Pair(voice.caption(dice.choice(("number_sign", "other_id"))), voice.say("id"))
        )
    elif details and dice.chance(0.25):
        rows.insert(0, rows.pop(-len(details)))
    form = dice.weighted({"inline": 4, "columns": 5, "wide": 1.2, "above": 0.7})
    title = sheet.heading(heading, dice) if own_heading else Block()
    return stack([title, sheet.pairs(rows, dice, form)], sheet.em * dice.scale(0.1, 1.2))


def party_panel(
    sheet: Sheet,
    party: Party,
    role: str,
    dice: Dice,
    *,
    heading: str = "",
    details: list[Pair],
    align: float = LEFT,
    name_scale: float = 1,
) -> Block:
    """A name and address under a heading (a caption's key), with further details below."""
    voice, font = sheet.voice, sheet.font
    name = bold(_tagged(sheet, role, "name", party.name), dice.chance(0.5))
    lines = address(sheet, party, role, dice) if dice.chance(0.92) else []
    if dice.chance(0.04):
        lines = lines[1:]
    if heading and dice.chance(0.17):
        return _party_form(sheet, heading, name, lines, details, dice)
    if dice.chance(0.04):
        lead = sheet.inline(Pair(voice.caption(heading) if heading else [], name))
        text = joined([lead, *lines, *map(sheet.inline, details)], dice.choice((", ", ", ", " - ")))
        return font.set(text, sheet.width * dice.choice((0.45, 1)))
    if dice.chance(0.1) and lines:
        # Made-up and rural addresses have no house number, and look much like names.
        lines[0] = _tagged(sheet, role, "street", voice.babble(dice, 3).title())
    if dice.chance(0.18):
        lines = [joined(lines, dice.choice((", ", ", ", " ", " | ", " - ")))]
    if heading and dice.chance(0.08):
        name, heading = sheet.inline(Pair(voice.caption(heading), name)), ""
    width = sheet.em * dice.choice((11, 15, 22, 26, 30, 30))
    above, below = _name_lines(sheet, party, role, dice)
    blocks = [
        font.lines(above, width, align),
        font.scaled(name_scale).set(name, width * max(1.0, name_scale * 0.8), align),
        font.lines(below, width, align),
        gap(sheet.em * dice.choice((0, 0, 0, 0.7))),
        font.lines(lines, width * 1.3, align),
    ]
    if details:
        form = dice.weighted({"inline": 7, "columns": 2.5 * (align == LEFT), "side": 1})
        more = [gap(sheet.em * dice.choice((0, 0, 0.6, 1.2, 3)))]
        if form == "side":
            cells = [font.set(sheet.inline(pair)) for pair in details]
            spacing = sheet.em * dice.scale(0.4, 4)
            more += [beside(cells[at : at + 2], spacing) for at in range(0, len(cells), 2)]
        else:
            more.append(sheet.pairs(details, dice, form, align))
        if dice.chance(0.06):
            blocks = [beside([stack(blocks), stack(more)], sheet.em * dice.scale(1, 6), 1)]
        elif heading and len(details) < 4 and dice.chance(0.12):
            blocks = [aligned(stack(more[::-1]), width, dice.choice((LEFT, RIGHT))), *blocks]
        else:
            blocks += more
    body = stack(blocks, align=align)
    if not heading:
        return body
    title = sheet.heading(heading, dice)
    if dice.chance(0.14):
        return beside([title, body], sheet.em * dice.scale(0.4, 4))
    indented = beside([Block(), body], sheet.em * dice.choice((0, 0, 0, 0, 1, 3, 6)))
    return stack([title, indented], sheet.em * dice.choice((0, 0, 0.2, 0.6, 1.3, 3)), align)


def third_party_panel(sheet: Sheet, dice: Dice) -> Block:
    """A delivery address or the like, which often repeats the buyer's."""
    party = sheet.sale.buyer if dice.chance(0.5) else make_party(dice, sheet.sale.country, 0.3)
    heading = "ship_to" if party is sheet.sale.buyer or dice.chance(0.5) else "third_party"
    if dice.chance(0.12):
        return sheet.heading(heading, dice)
    details = contacts(sheet, party, dice, 0.15)
    if party is not sheet.sale.buyer and dice.chance(0.3):
        details += identifiers(sheet, party, NOBODY, dice)
    return party_panel(sheet, party, NOBODY, dice, heading=heading, details=details)


def logo(sheet: Sheet, dice: Dice, stands_for_name: bool) -> Block:
    """The brand in large letters. It is the seller's name only where no fuller one is printed."""
    seller = sheet.sale.seller
    text = plain(seller.brand.upper() if dice.chance(0.4) else seller.brand, "seller_name")
    if dice.chance(0.1):
        text = plain(re.sub(r"\..*", "", seller.domain), "seller_name")
    named = stands_for_name or seller.brand == seller.name
    font = sheet.font.scaled(dice.uniform(1.1, 3.2))
    mark = font.set(bold(text if named else untagged(text), dice.chance(0.6)), sheet.width / 2)
    slogan = dice.choices(
        [[], sheet.voice.value("slogans"), plain(sheet.voice.babble(dice, 5))], [6, 2, 2]
    )[0]
    parts = [mark, sheet.font.scaled(dice.uniform(0.8, 1.4)).set(slogan, sheet.width / 2)]
    return sheet.across(parts, dice) if slogan and dice.chance(0.3) else stack(parts)
