"""Line items without a table."""

from training.generator.dice import Dice
from training.generator.items import Items
from training.generator.sale import ZERO
from training.generator.sheet import Sheet
from training.generator.typesetting import Block, aligned, beside, joined, plain

# A bar starts a second line.
FORMS = (
    "{quantity} {name}",
    "{quantity} x {name}",
    "{name}",
    "{name}|{quantity} x {price}",
    "{name} {quantity} @ {price}",
    "{quantity} {name} {price}",
)


def till_items(sheet: Sheet, dice: Dice) -> Items:
    """Items as a till or a plain-text invoice prints them: no headings, the amount at the right."""
    voice, font = sheet.voice, sheet.font
    form = dice.choice(FORMS)
    sign, upper = dice.chance(0.3), dice.chance(0.5)
    letter = dice.choice(("", "", " A", " B", " *"))
    rows = []
    for line in sheet.sale.sums.lines:
        values = {
            "quantity": plain(voice.number(line.quantity, 0), "lines.quantity"),
            "name": plain(
                line.description.upper() if upper else line.description, "lines.description"
            ),
            "price": voice.money(line.price, "lines.unit_price", sign=sign),
        }
        amount = font.set(
            joined([voice.money(line.amount, "lines.amount", sign=sign), plain(letter)])
        )
        room = sheet.width - amount.width - sheet.em
        text = font.lines([voice.fill(part, **values) for part in form.split("|")], room)
        rows.append((beside([aligned(text, room), amount], sheet.em, float("|" in form)), ZERO))
    return Items(Block(), rows, shows_payment=False)
