"""Running text, and tables of figures that are not the invoice's."""

from training.generator import details
from training.generator.dice import Dice
from training.generator.sheet import Pair, Sheet
from training.generator.typesetting import (
    CENTRE,
    LEFT,
    RIGHT,
    Block,
    Text,
    aligned,
    bold,
    joined,
    plain,
    stack,
    table,
)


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
        ("id", "other_date", "count", "other_amount", "other_amount", "word"), k=dice.randint(2, 6)
    )
    keys = {"id": "other_id", "other_date": "other_date", "other_amount": "other_amount"}
    rows = [
        [
            voice.caption(keys.get(kind, "other_column"))
            if dice.chance(0.7)
            else plain(voice.babble(dice, 2))
            for kind in kinds
        ]
    ]
    rows += [[voice.say(kind) for kind in kinds] for _ in range(dice.choice((1, 1, 2, 3, 4, 8)))]
    font = sheet.font.scaled(0.85)
    cells = [[font.set(text, font.size * 10) for text in row] for row in rows]
    return table(cells, [LEFT] * len(kinds), sheet.em * dice.scale(1, 3))


def remarks(sheet: Sheet, dice: Dice) -> list[Block]:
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
    elif sale.payment_method == "direct_debit":
        texts.append(voice.sentence("debited_account", dice, "payment_method.direct_debit"))
    elif not sale.credit:
        texts += [voice.sentence("payment", dice) for _ in range(dice.weighted({0: 5, 1: 4, 2: 1}))]
    texts += [
        voice.sentence("closing", dice) for _ in range(dice.weighted({0: 3, 1: 4, 2: 2, 4: 1}))
    ]
    texts += [voice.sentence("legal", dice)] * dice.chance(0.12)
    texts += [prose(sheet, dice, 3) for _ in range(dice.weighted({0: 16, 1: 2, 3: 1}))]
    if dice.chance(0.06):
        texts.append(sheet.inline(Pair(voice.caption("buyer_tax_id"), voice.say("buyer_tax_id"))))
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

    def sentence() -> Text:
        if dice.chance(0.35):
            return voice.sentence("closing", dice)
        kinds = ("other_amount", "other_date", "count", "percent", "phone", "id", "seller_name")
        figure = voice.say(dice.choice(kinds)) if dice.chance(0.5) else []
        start = plain(voice.babble(dice, 10)) if dice.chance(0.85) else []
        return joined([start, figure, plain(voice.babble(dice, 8).lower() + ".")])

    return joined([sentence() for _ in range(dice.randint(1, sentences))])


def small_print(sheet: Sheet, dice: Dice) -> Block:
    """What a printer, a portal or the marketing department puts above the letterhead."""
    voice = sheet.voice
    parts = [
        plain(voice.babble(dice, 7)),
        voice.value("slogans"),
        voice.say("id"),
        voice.say("web"),
    ]
    parts += [joined([plain(voice.babble(dice, 3).title()), voice.say("word")])]
    text = joined(dice.sample(parts, dice.randint(1, 2)), dice.choice((" ", " - ", " © ")))
    block = sheet.font.scaled(dice.uniform(0.7, 1.5)).set(bold(text, dice.chance(0.3)), sheet.width)
    return stack(
        [aligned(block, sheet.width, dice.choice((LEFT, LEFT, CENTRE, RIGHT))), sheet.space(dice)]
    )
