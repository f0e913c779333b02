"""The top of an invoice: which panels it has, and where they stand."""

from dataclasses import dataclass

from training.generator import addresses, details, notes
from training.generator.dice import Dice
from training.generator.sheet import Pair, Sheet
from training.generator.typesetting import (
    CENTRE,
    LEFT,
    RIGHT,
    Block,
    aligned,
    bold,
    gap,
    joined,
    stack,
)

# Rows are parted by "/", columns by "|", and the panels of a column by spaces. S is the seller,
# B the buyer, X a third party, T the title, L the logo, and D and E are details.
LETTERHEADS = {
    "S | T D / B | X / E": 10,
    "S | T / B | X | D / E": 6,
    "S L | T / B | D / E X": 7,
    "L | S / T / B | D / X | E": 6,
    "L | S / B | D E / X / T": 7,
    "L / B | S D / T / E / X": 6,
    "L | S / B / T / D / E / X": 5,
    "S / B | X / T / D | E": 5,
    "S / T / D | E / B | X": 6,
    "S / T / D | B / E | X": 3,
    "T | S / D | E / B | X": 4,
    "T | L / D / S | B | X / E": 5,
    "S | L / . | B / T / D / E / X": 4,
    "S | T D / . | B / X | E": 3,
    "L | T D / S | B / X | E": 4,
    "B | S / T / D | E / X": 2,
    "T / B | S / D | E / X": 1.5,
    "T | D / S | B / X / E": 2.5,
    "L | T D / . | B / X / E": 2,
    "L / B | X / T / D / E": 2,
    "S | D | T E / B | X": 1,
    "S | D | E / T / B | X": 2,
    "L | T / B | D / S | X / E": 1,
}
BOXES = {
    "L | T / S | B X / D | E": 8,
    "T | L / S | B / E | D / X": 6,
    "L | T / S E | D B / X": 4,
    "T / S | D / E | B X": 3,
    "L | T D / S | B / X | E": 7,
    "T / D | E / S | B / X": 5,
    "T | L / D / B | S / X | E": 3,
    "L | T / B | S / D | E / X": 2,
    "T / D / S / B / X / E": 2,
    "T | L / S | B | D / X / E": 2,
    "S | T D / B | X / E": 3,
    "T / D / S / B / X / X / E": 1.5,
    "T / S | D / X | B / E": 1,
    "S | T / S | D / E | B / X": 1.5,
}


@dataclass(frozen=True)
class Header:
    blocks: list[Block]
    # What the rest of the page has still to print.
    needs_seller: bool
    needs_identifiers: bool
    needs_bank: bool
    leftovers: list[Pair]


def header(sheet: Sheet, dice: Dice, with_total: bool) -> Header:
    sale, voice = sheet.sale, sheet.voice
    boxed = dice.chance(max(sale.country.boxed, 0.12))
    plan = dice.weighted(BOXES if boxed else LETTERHEADS)
    # A letterhead that is a picture leaves only the footer or return address to name the seller.
    has_seller = boxed or ("S" in plan and dice.chance(0.6 if plan[0] == "L" else 0.9))
    has_return_line = not boxed and dice.chance(
        0.55 if sale.country.iban and "L" in plan[:3] else 0.05
    )
    has_identifiers = has_seller and dice.chance(0.85 if boxed else 0.4)
    has_bank = dice.chance(sale.country.boxed * 0.7 + 0.03)
    has_title, numbered = dice.chance(0.94), dice.chance(0.985)
    number_in_title = numbered and has_title and dice.chance(0.3 + sale.country.boxed * 0.45)
    date_place = dice.weighted({"details": 20, "title": 2 * has_title, "dateline": 2.2, "": 0.4})
    number_in_details = numbered and (not number_in_title or dice.chance(0.15))

    pairs = details.detail_pairs(sheet, dice.fork(), number_in_details, date_place == "details")
    buyer_place = dice.weighted({"panel": 87, "details": 5, "": 8})
    if buyer_place == "details":
        pairs.insert(
            dice.randint(0, len(pairs)), Pair(voice.caption("buyer"), voice.say("buyer_name"))
        )
    if with_total:
        key = dice.choice(("total", "amount_due", "line_amount"))
        pairs.insert(dice.randint(0, len(pairs)), Pair(voice.caption(key), voice.say("total")))
    payment = details.payment_pairs(sheet, dice.fork())
    leftovers = []
    if not has_bank and dice.chance(0.4):
        payment, leftovers = [], payment
    if has_bank:
        more = dice.jostled(addresses.bank_details(sheet, dice) + payment, 1)
    else:
        pairs += payment
        cut = dice.randint(2, len(pairs)) if len(pairs) > 3 and dice.chance(0.5) else 9
        pairs, more = pairs[:cut], pairs[cut:]

    def seller(dice: Dice, align: float, alone: bool) -> Block:
        if not has_seller:
            return Block()
        more = addresses.contacts(sheet, sale.seller, dice, dice.choice((0, 0.5, 0.9)))
        if has_identifiers:
            found = addresses.identifiers(sheet, sale.seller, "seller", dice)
            more = found + more if boxed or dice.chance(0.3) else more + found
        if alone and not boxed and dice.chance(0.3):
            name = sheet.font.scaled(dice.uniform(1, 2.2)).set(
                bold(voice.say("seller_name")), sheet.width
            )
            place = joined(addresses.address(sheet, sale.seller, "seller", dice), ", ")
            rest = [sheet.font.set(place, sheet.width), sheet.pairs(more, dice, "run-on", align)]
            return stack([name, *rest], align=align)
        return addresses.party_panel(
            sheet, sale.seller, "seller", dice,
            heading="seller" if dice.chance(0.93 if boxed else 0.06) else "",
            details=more,
            align=align,
            name_scale=dice.choice((1, 1, 1.15) if boxed else (1, 1, 1.2, 1.5, 2)),
        )  # fmt: skip

    def buyer(dice: Dice, align: float, alone: bool) -> Block:
        if buyer_place != "panel":
            return Block()
        more = addresses.contacts(sheet, sale.buyer, dice, dice.choice((0, 0, 0.6)))
        if dice.chance(0.8 if boxed else 0.25):
            more = addresses.identifiers(sheet, sale.buyer, "buyer", dice) + more
        if dice.chance(0.07):
            more.append(Pair(voice.caption("customer_number"), voice.say("customer_number")))
        headed = boxed or dice.chance(
            0.1 if has_return_line else 0.45 if sale.country.iban else 0.8
        )
        panel = addresses.party_panel(
            sheet, sale.buyer, "buyer", dice,
            heading=("ship_to" if dice.chance(0.015) else "buyer") if headed else "",
            details=more,
            align=align if dice.chance(0.4) else LEFT,
            name_scale=dice.choice((1, 1, 1, 1.2)),
        )  # fmt: skip
        if not has_return_line:
            return panel
        small = sheet.font.scaled(dice.uniform(0.6, 0.85))
        return stack(
            [small.set(addresses.one_line(sheet, dice), 300), panel], sheet.em * dice.scale(0.2, 2)
        )

    def detail_panel(pairs: list[Pair], dice: Dice, align: float, alone: bool) -> Block:
        if not pairs:
            return Block()
        wide = (
            {"grid": 4, "run-on": 0.8, "halves": 2, "wide": 1}
            if alone
            else {"grid": 0.7 * (len(pairs) < 5)}
        )
        form = dice.weighted({"inline": 4, "columns": 7, "above": 1.2 * (len(pairs) < 7), **wide})
        if form == "halves":
            seed, half = dice.random(), (len(pairs) + 1) // 2
            halves = [
                sheet.pairs(part, Dice(seed)) for part in (pairs[:half], pairs[half:]) if part
            ]
            return sheet.across(halves, dice)
        panel = sheet.pairs(pairs, dice, form, align)
        return (
            stack([sheet.heading("details_heading", dice), panel]) if dice.chance(0.07) else panel
        )

    def panel(letter: str, dice: Dice, align: float, alone: bool) -> Block:
        match letter:
            case "S":
                return seller(dice, align, alone)
            case "B":
                return buyer(dice, align, alone)
            case "X" if dice.chance(0.25):
                return addresses.third_party_panel(sheet, dice)
            case "X" if dice.chance(0.1):
                return sheet.font.set(
                    notes.prose(sheet, dice, 2), sheet.width * dice.uniform(0.25, 0.5)
                )
            case "L" if dice.chance(0.3 if has_seller or has_return_line else 0.6):
                return addresses.logo(
                    sheet, dice, stands_for_name=not has_seller and not has_return_line
                )
            case "T" if has_title:
                title = details.title(sheet, dice, number_in_title, date_place == "title", align)
                stamp = voice.caption("copy_mark") if dice.chance(0.06) else []
                if sale.payment_method == "paid" and dice.chance(0.15):
                    stamp = voice.value("paid_mark", "payment_method.paid")
                return stack([title, sheet.font.set(stamp)], align=align)
            case "D":
                dateline = (
                    voice.sentence("dateline", dice)
                    if dice.chance(0.6)
                    else voice.say("issue_date")
                )
                blocks = [sheet.font.set(dateline if date_place == "dateline" else [])]
                blocks.append(detail_panel(pairs, dice, align, alone))
                return stack(dice.shuffled(blocks), sheet.em * dice.scale(0.2, 3), align)
            case "E":
                return detail_panel(more, dice, align, alone)
        return Block()

    blocks = [gap(dice.choice((0, 0, dice.uniform(0, 90))))]
    if dice.chance(0.1):
        blocks.insert(0, notes.small_print(sheet, dice.fork()))
    for row in plan.split(" / "):
        columns = [column.split() for column in row.split(" | ")]
        if dice.chance(0.12) and (boxed or "S" not in row or "B" not in row):
            columns.reverse()
        alone = len(columns) == 1
        aligns = [LEFT] * (len(columns) - 1) + [dice.choice((LEFT, RIGHT))]
        if alone:
            aligns = [dice.weighted({LEFT: 7, CENTRE: 2 * (row in "ST"), RIGHT: 1.5})]
        stacks = [
            stack(
                [panel(letter, dice.fork(), align, alone) for letter in column],
                sheet.em * sheet.air,
                align,
            )
            for column, align in zip(columns, aligns, strict=True)
        ]
        block = aligned(sheet.across(stacks, dice.fork()), sheet.width, aligns[0])
        blocks += [block, sheet.space(dice) if block.height else Block()]
    return Header(blocks, not has_seller, not has_identifiers, not has_bank, leftovers)
