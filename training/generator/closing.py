"""What follows the totals: payment instructions, a payment slip and the footer."""

from training.generator import addresses
from training.generator.dice import Dice
from training.generator.header import Header
from training.generator.sheet import Pair, Sheet
from training.generator.typesetting import (
    CENTRE,
    LEFT,
    Block,
    aligned,
    bold,
    joined,
    plain,
    stack,
)


def payment_panel(sheet: Sheet, dice: Dice, with_bank: bool, leftovers: list[Pair]) -> Block:
    voice = sheet.voice
    pairs = addresses.bank_details(sheet, dice) if with_bank else []
    if pairs and not sheet.sale.reference and dice.chance(0.25):
        pairs.append(Pair(voice.caption("payment_reference"), voice.say("payment_reference")))
    pairs += leftovers
    if dice.chance(0.1):
        pairs.append(Pair(voice.caption("due_date"), voice.say("due_date")))
    if not pairs:
        return Block()
    form = dice.weighted({"inline": 6, "columns": 4, "grid": 0.7, "run-on": 1, "above": 0.3})
    heading = sheet.heading("payment_heading", dice) if dice.chance(0.45) else Block()
    return stack([heading, sheet.pairs(dice.jostled(pairs, 0.7), dice, form)])


def payment_slip(sheet: Sheet, dice: Dice) -> Block:
    """The part to tear off, which repeats the parties and what to pay."""
    voice, sale = sheet.voice, sheet.sale
    names = ["number", "customer_number", "due_date", "issue_date"]
    pairs = [Pair(voice.caption(name), voice.say(name)) for name in names if dice.chance(0.6)]
    pairs.append(Pair(voice.caption("amount_due"), voice.say("amount_due")))
    if sale.reference:
        pairs.append(Pair(voice.fill(sale.reference.caption), voice.say("payment_reference")))
    if sale.seller.iban:
        pairs.append(Pair(voice.caption("iban"), voice.say("iban")))
    headed = dice.chance(0.5)
    parties = [
        addresses.party_panel(sheet, party, role, dice, heading=role * headed, details=[])
        for party, role in dice.shuffled([(sale.seller, "seller"), (sale.buyer, "buyer")])
    ]
    figures = sheet.pairs(dice.shuffled(pairs), dice, dice.choice(("columns", "above", "grid")))
    code = plain(dice.pattern("########## ############ #######") * dice.chance(0.5))
    return stack(
        [sheet.across([stack(parties, sheet.em), figures], dice), sheet.font.set(code)], sheet.em
    )


def footer(sheet: Sheet, dice: Dice, header: Header, with_bank: bool) -> Block:
    voice, seller = sheet.voice, sheet.sale.seller
    named = dice.chance(0.8 if header.needs_seller else 0.33)
    identified = dice.chance(
        (0.85 if seller.country.iban else 0.3) if header.needs_identifiers else 0.1
    )
    groups = [
        addresses.contacts(sheet, seller, dice, 0.9 if named else 0.15),
        addresses.identifiers(sheet, seller, "seller", dice) * identified,
        addresses.bank_details(sheet, dice) * with_bank,
    ]
    if identified and dice.chance(0.4):
        groups[1].append(Pair(voice.caption("contact"), voice.say("person")))
    groups = [group for group in dice.jostled(groups, 0.7) if group]
    font = sheet.font.scaled(dice.uniform(0.65, 0.95))
    if dice.chance(0.5) and len(groups) > 1:
        above = dice.chance(0.15)
        columns = [
            [text for pair in group for text in (pair if above else [sheet.inline(pair)])]
            for group in groups
        ]
        if named:
            place = addresses.address(sheet, seller, "seller", dice)
            columns.insert(0, [bold(voice.say("seller_name"), dice.chance(0.3)), *place])
        width = sheet.width / len(columns) * 1.1
        return sheet.across([font.lines(column, width) for column in columns], dice)
    separator = dice.choice((" | ", " · ", ", ", " • ", " - ", " "))
    lines = [addresses.one_line(sheet, dice)] * named
    lines += [joined([sheet.inline(pair) for pair in group], separator) for group in groups]
    lines += [voice.sentence("legal", dice)] * dice.chance(0.3 * named)
    if dice.chance(0.08):
        lines.append(
            joined([plain(voice.babble(dice, 3)), voice.say(dice.choice(("word", "company")))])
        )
    align = dice.choice((CENTRE, CENTRE, LEFT))
    lines = [joined(lines, separator)] if dice.chance(0.3) else lines
    return aligned(font.lines(lines, sheet.width, align), sheet.width, align)
