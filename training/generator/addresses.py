"""The parties on the page: letterheads, address blocks and bank details."""

import re

from training.generator.dice import Dice
from training.generator.parties import Identifier, Party, make_iban, make_party
from training.generator.sheet import Pair, Sheet
from training.generator.typesetting import (
    LEFT,
    Block,
    Text,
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
    lines = [_tagged(sheet, role, "street", case(party.street)), city]
    if dice.chance(0.1):
        lines.insert(dice.randint(0, 1), plain(sheet.voice.babble(dice, 2) + dice.pattern(" %#")))
    if dice.chance(0.3 if party.country is sheet.sale.country else 0.85):
        lines.append(_tagged(sheet, role, "country", case(dice.usual(party.country.names))))
    return lines


def one_line(sheet: Sheet, dice: Dice) -> Text:
    """The seller as in a return address or a footer."""
    parts = [sheet.voice.say("seller_name"), *address(sheet, sheet.sale.seller, "seller", dice)]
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
    name = bold(_tagged(sheet, role, "name", party.name), dice.chance(0.55))
    lines = address(sheet, party, role, dice) if dice.chance(0.94) else []
    if dice.chance(0.18):
        lines = [joined(lines, dice.choice((", ", ", ", " ", " | ", " - ")))]
    width = sheet.em * dice.choice((15, 22, 26, 30))
    if heading and dice.chance(0.1):
        # A form, with a caption for each line.
        title = voice.caption(dice.choice(("name", heading)))
        rows = [Pair(title, name), Pair(voice.caption("address"), joined(lines, ", ")), *details]
        return stack([sheet.heading(heading, dice), sheet.pairs(rows, dice)], sheet.em * 0.3)
    blocks = [font.scaled(name_scale).set(name, width * max(1.0, name_scale * 0.8), align)]
    if role != "seller" and party.brand != party.name and dice.chance(0.3):
        attention = Pair(voice.caption("contact") if dice.chance(0.4) else [], plain(party.person))
        second = sheet.inline(attention) if dice.chance(0.75) else voice.caption("department")
        blocks.insert(dice.weighted({1: 3, 0: 1}), font.set(second, width, align))
    if role == "seller" and dice.chance(0.12):
        second = voice.value("slogans") if dice.chance(0.6) else plain(party.person)
        blocks.append(font.set(second, width, align))
    blocks += [gap(sheet.em * dice.choice((0, 0, 0, 0.7))), font.lines(lines, width, align)]
    if details:
        form = dice.weighted({"inline": 7, "columns": 2.5 * (align == LEFT), "side": 1})
        blocks.append(gap(sheet.em * dice.choice((0, 0, 0.6, 1.2, 3))))
        if form == "side":
            cells = [font.set(sheet.inline(pair)) for pair in details]
            spacing = sheet.em * dice.scale(0.4, 4)
            blocks += [beside(cells[at : at + 2], spacing) for at in range(0, len(cells), 2)]
        else:
            blocks.append(sheet.pairs(details, dice, form, align))
    body = stack(blocks, align=align)
    if not heading:
        return body
    title = sheet.heading(heading, dice)
    if dice.chance(0.14):
        return beside([title, body], sheet.em * dice.scale(0.4, 4))
    indented = beside([Block(), body], sheet.em * dice.choice((0, 0, 0, 0, 1, 3)))
    return stack([title, indented], sheet.em * dice.choice((0, 0.2, 0.6, 1.3)), align)


def third_party_panel(sheet: Sheet, dice: Dice) -> Block:
    """A delivery address or the like, which often repeats the buyer's."""
    party = sheet.sale.buyer if dice.chance(0.5) else make_party(dice, sheet.sale.country, 0.3)
    heading = "ship_to" if dice.chance(0.85) else "other_text"
    if dice.chance(0.12):
        return sheet.heading(heading, dice)
    details = contacts(sheet, party, dice, 0.15)
    return party_panel(sheet, party, NOBODY, dice, heading=heading, details=details)


def logo(sheet: Sheet, dice: Dice, stands_for_name: bool) -> Block:
    """The brand in large letters. It is the seller's name only where no fuller one is printed."""
    seller = sheet.sale.seller
    text = plain(seller.brand.upper() if dice.chance(0.4) else seller.brand, "seller_name")
    if dice.chance(0.1):
        text = plain(re.sub(r"\..*", "", seller.domain), "seller_name")
    named = stands_for_name or seller.brand == seller.name
    font = sheet.font.scaled(dice.uniform(1.4, 3.2))
    mark = font.set(bold(text if named else untagged(text), dice.chance(0.6)), sheet.width / 2)
    slogan = sheet.voice.value("slogans") if dice.chance(0.3) else []
    return stack([mark, sheet.font.set(slogan, sheet.width / 2)])
