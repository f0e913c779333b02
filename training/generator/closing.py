"""What follows the totals: payment instructions, notes, a payment slip and the footer."""

from training.generator import addresses, details
from training.generator.dice import Dice
from training.generator.header import Header
from training.generator.sheet import Pair, Sheet
from training.generator.typesetting import (
    CENTRE,
    LEFT,
    Block,
    Text,
    aligned,
    bold,
    joined,
    plain,
    stack,
    table,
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


def opening(sheet: Sheet, dice: Dice) -> list[Block]:
    voice, font = sheet.voice, sheet.font
    texts = [voice.sentence("opening", dice) for _ in range(dice.weighted({0: 12, 1: 4, 2: 2}))]
    if sheet.sale.credit and dice.chance(0.5):
        texts.append(voice.sentence("credit", dice))
    headline = voice.sentence("headline", dice) if dice.chance(0.07) else []
    blocks = [font.scaled(1.4).set(bold(headline), sheet.width), font.lines(texts, sheet.width)]
    if dice.chance(0.5 if sheet.sale.trade == "utilities" else 0.04):
        blocks.append(other_table(sheet, dice))
    if dice.chance(0.12):
        blocks.append(sheet.heading("items_heading", dice))
    return [part for block in blocks if block.height for part in (block, sheet.space(dice))]


def other_table(sheet: Sheet, dice: Dice) -> Block:
    """Meter readings, time sheets, earlier payments: figures that are not the invoice's."""
    voice = sheet.voice
    kinds = dice.choices(
        ("id", "other_date", "count", "other_amount", "word"), k=dice.randint(2, 5)
    )
    keys = {"id": "other_id", "other_date": "other_date", "other_amount": "other_amount"}
    rows = [[voice.caption(keys.get(kind, "other_column")) for kind in kinds]]
    rows += [[voice.say(kind) for kind in kinds] for _ in range(dice.randint(1, 4))]
    font = sheet.font.scaled(0.85)
    cells = [[font.set(text, font.size * 10) for text in row] for row in rows]
    return table(cells, [LEFT] * len(kinds), sheet.em * dice.scale(1, 3))


def notes(sheet: Sheet, dice: Dice) -> list[Block]:
    voice, sale = sheet.voice, sheet.sale
    texts: list[Text] = []
    if dice.chance(0.07):
        texts.append(sheet.inline(Pair(voice.caption("in_words"), voice.value("number_words"))))
    if dice.chance(0.6 if sale.country.iban else 0.08) and sale.category:
        texts.append(voice.sentence(sale.category, dice, f"category.{sale.category}"))
    if sale.payment_method != "transfer" and dice.chance(0.6):
        texts.append(
            voice.sentence(sale.payment_method, dice, f"payment_method.{sale.payment_method}")
        )
    elif not sale.credit:
        texts += [voice.sentence("payment", dice) for _ in range(dice.weighted({0: 5, 1: 4, 2: 1}))]
    texts += [
        voice.sentence("closing", dice) for _ in range(dice.weighted({0: 3, 1: 4, 2: 2, 4: 1}))
    ]
    texts += [voice.sentence("legal", dice)] * dice.chance(0.12)
    texts += [prose(sheet, dice, 3)] * dice.chance(0.1)
    texts += [
        sheet.inline(details.distractor(sheet, dice))
        for _ in range(dice.weighted({0: 8, 1: 1, 4: 0.6}))
    ]
    if dice.chance(0.06):
        texts += [voice.say("person"), voice.say("seller_name")][: dice.randint(1, 2)]
    font = sheet.font.scaled(dice.choice((1, 1, 0.9, 0.75)))
    width, align = sheet.width * dice.uniform(0.6, 1), dice.weighted({LEFT: 6, CENTRE: 1})
    texts = [joined(texts)] if dice.chance(0.2) else dice.jostled(texts, 0.7)
    return [
        part
        for text in texts
        for part in (aligned(font.set(text, width, align), sheet.width, align), sheet.space(dice))
    ]


def prose(sheet: Sheet, dice: Dice, sentences: int) -> Text:
    voice = sheet.voice
    return joined([
        voice.sentence("closing", dice) if dice.chance(0.4) else plain(voice.babble(dice, 16) + ".")
        for _ in range(dice.randint(1, sentences))
    ])  # fmt: skip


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
    named = dice.chance(0.92 if header.needs_seller else 0.3)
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
    lines += [voice.sentence("legal", dice)] * dice.chance(0.2 * named)
    align = dice.choice((CENTRE, CENTRE, LEFT))
    lines = [joined(lines, separator)] if dice.chance(0.3) else lines
    return aligned(font.lines(lines, sheet.width, align), sheet.width, align)
