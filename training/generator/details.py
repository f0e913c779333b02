"""An invoice's title and captioned details, among others that only look like them."""

from training.generator.dice import Dice
from training.generator.sheet import Pair, Sheet
from training.generator.typesetting import Block, Run, Text, bold, joined, plain, stack


def title_words(sheet: Sheet, dice: Dice) -> Text:
    sale, voice = sheet.sale, sheet.voice
    # With negative amounts, a credit note is often titled as an invoice.
    if sale.credit and not (voice.factor < 0 and dice.chance(0.25)):
        text = voice.caption("credit_title", "document_type.credit_note")
    else:
        receipt = sale.payment_method == "paid" and dice.chance(0.35)
        text = voice.caption(
            "receipt_title" if receipt else "invoice_title", "document_type.invoice"
        )
    return [Run(run.text.upper(), run.tags) for run in text] if dice.chance(0.45) else text


def title(sheet: Sheet, dice: Dice, with_number: bool, with_date: bool, align: float) -> Block:
    voice = sheet.voice
    large = sheet.font.scaled(dice.choice((1, 1.2, 1.4, 1.6, 2, 2.4, 3)))
    text, is_bold = title_words(sheet, dice), dice.chance(0.7)
    rest: Text = []
    if with_number:
        sign = [*voice.caption("number_sign"), Run(dice.choice(("", "", "", ":")))]
        sign = sign if dice.chance(0.62) else []
        touches = bool(sign) and dice.chance(0.7 if sign[0].text == "#" else 0.08)
        rest = joined([sign, voice.say("number")], "" if touches else " ")
    if with_date:
        joiner = voice.caption("date_joiner") if dice.chance(0.8) else plain(dice.choice("/-|"))
        rest = joined([rest, joiner if rest else [], voice.say("issue_date")])
    if dice.chance(0.05):
        text = joined(
            [text, plain(dice.choice(("({})", "- {}", "{}")).format(voice.babble(dice, 2)))]
        )
    form = dice.weighted({"line": 7, "below": 2.5, "apart": 1.2, "above": 0.3})
    if form == "line" or not rest:
        separator = dice.weighted({" ": 14, ": ": 1.5, " - ": 0.6})
        return large.set(bold(joined([text, rest], separator), is_bold), sheet.width, align)
    blocks = [
        large.set(bold(text, is_bold), sheet.width, align),
        dice.choice((large, sheet.font, sheet.font.scaled(1.2))).set(bold(rest, dice.chance(0.4))),
    ]
    if (
        with_number
        and not with_date
        and dice.chance(0.08)
        and (cut := sheet.sale.number.rfind("-") + 1)
    ):
        # A narrow box breaks a number at its hyphen.
        number = sheet.sale.number
        parts = [plain(number[:cut], "number"), [Run(number[cut:], ("number",), continues=True)]]
        blocks[1] = sheet.font.lines([joined([sign, parts[0]]), parts[1]], align=align)
    if form == "apart":
        return sheet.across(blocks, dice) if dice.chance(0.5) else stack(blocks, sheet.em, align)
    return stack(blocks[::-1] if form == "above" else blocks, sheet.em * dice.random(), align)


def number_pair(sheet: Sheet, dice: Dice) -> Pair:
    voice, sale = sheet.voice, sheet.sale
    if sale.credit and dice.chance(0.65):
        caption = voice.caption("credit_number")
    elif sale.payment_method == "paid" and dice.chance(0.25):
        caption = voice.caption("receipt_number")
    else:
        caption = voice.caption("number")
    return Pair(caption, [Run("#" if dice.chance(0.05) else ""), *voice.say("number")])


def date_pair(sheet: Sheet, dice: Dice) -> Pair:
    timed = dice.chance(0.7 if sheet.sale.trade == "food" else 0.05)
    value = joined([sheet.voice.say("issue_date"), sheet.voice.time() if timed else []])
    return Pair(sheet.voice.caption("issue_date"), value)


def _together(first: Pair, second: Pair, dice: Dice) -> Pair:
    slash = dice.choice(("/", " / "))
    return Pair(
        joined([first.caption, second.caption], slash), joined([first.value, second.value], slash)
    )


def _some_words(sheet: Sheet) -> Text:
    """At times a word of a caption, which means nothing where it stands as a value."""
    voice, luck = sheet.voice, sheet.luck
    if luck.chance(0.8):
        return plain(voice.babble(luck, 3))
    key = luck.choice(("order_id", "buyer", "seller", "credit_title", "description", "prepaid"))
    return plain(luck.usual(voice.language.captions[key]).split()[0].strip("{}"))


def distractor(sheet: Sheet, dice: Dice) -> Pair:
    voice = sheet.voice
    kind = dice.weighted(
        {
            "other_id": 9,
            "other_date": 3,
            "other_text": 5,
            "contact": 2,
            "period": 1.5,
            "third_party": 1,
        }
    )
    caption = voice.caption(kind)
    if dice.chance(0.25):
        caption = voice.cased(plain(voice.babble(dice, 2)))
        if kind == "other_id" and dice.chance(0.6):
            caption = joined([caption, voice.caption("number_sign")])
    value = {
        "other_id": lambda: voice.say("id" if dice.chance(0.88) else "count"),
        "other_date": lambda: voice.say("other_date"),
        "other_text": lambda: joined([_some_words(sheet), voice.say("count") * dice.chance(0.3)]),
        "third_party": lambda: voice.say("company"),
        "contact": lambda: voice.say("person"),
        "period": voice.period,
    }[kind]()
    return Pair(caption, [] if dice.chance(0.13) else value)


def payment_pairs(sheet: Sheet, dice: Dice) -> list[Pair]:
    voice, sale = sheet.voice, sheet.sale
    pairs = []
    if dice.chance(0.3):
        pairs.append(Pair(voice.caption("payment_terms"), terms(sheet)))
    if dice.chance(0.2 + sale.country.boxed * 0.6):
        method = voice.value(sale.payment_method, f"payment_method.{sale.payment_method}")
        pairs.append(Pair(voice.caption("payment_method"), method))
    if sale.reference:
        pairs.append(Pair(voice.fill(sale.reference.caption), voice.say("payment_reference")))
    return pairs


def terms(sheet: Sheet) -> Text:
    return plain("".join(run.text for run in sheet.voice.value("terms")), "payment_terms")


def detail_pairs(sheet: Sheet, dice: Dice, with_number: bool, with_date: bool) -> list[Pair]:
    voice, sale = sheet.voice, sheet.sale

    def pair(name: str) -> Pair:
        return Pair(voice.caption(name), voice.say(name))

    pairs = [number_pair(sheet, dice)] * with_number + [date_pair(sheet, dice)] * with_date
    if len(pairs) == 2 and dice.chance(0.035):
        pairs = [_together(pairs[0], pairs[1], dice)]
    if dice.chance(0.1 if sale.payment_method == "paid" else 0.5 + sale.country.boxed * 0.45):
        pairs.append(pair("due_date"))
    if dice.chance((0.25 if sale.country.iban else 0.06) + sale.country.boxed * 0.6):
        delivery = pair("delivery_date")
        if with_date and dice.chance(0.03) and sale.delivery_date == sale.issue_date:
            both = joined([voice.caption("issue_date"), delivery.caption], " / ")
            delivery = Pair(both, voice.date(sale.issue_date, "issue_date", "delivery_date"))
        pairs.append(delivery)
    if dice.chance(0.33):
        order, placed = pair("order_id"), Pair(voice.caption("order_date"), voice.say("other_date"))
        dated = joined([order.value, voice.caption("date_joiner"), placed.value])
        pairs += dice.choices(
            [
                [order],
                [order, placed],
                [Pair(order.caption, dated)],
                [_together(order, placed, dice)],
            ],
            [12, 3, 1.5, 0.7],
        )[0]
    elif dice.chance(0.14):
        blank = plain(dice.choice(("", "", "", "", "-", "N/A")))
        pairs.append(Pair(voice.caption("order_id"), blank))
    if dice.chance(0.35):
        pairs.append(pair("customer_number"))
    if dice.chance(0.6) and sale.credit:
        pairs.append(pair("original_invoice"))
    if dice.chance(0.1):
        pairs.append(pair("currency"))
    if dice.chance(0.09):
        pairs.append(pair("amount_due"))
    if dice.chance(0.07):
        pairs.append(pair("buyer_tax_id"))
    if dice.chance(0.05):
        pairs.append(pair("seller_tax_id"))
    if dice.chance(0.05):
        pairs.append(Pair(voice.caption(dice.choice(("due_date", "delivery_date"))), []))
    if sale.trade == "hotel":
        stay = (voice.say("other_date"), voice.say("other_date"), plain(dice.pattern("%##")))
        captions = map(plain, voice.language.captions["stay"])
        pairs += list(map(Pair, captions, stay)) * dice.chance(0.75)
    for _ in range(dice.weighted({0: 8, 1: 5, 2: 4, 3: 3, 5: 2.5, 8: 1.4, 14: 0.9, 22: 0.3})):
        pairs.insert(dice.randint(min(1, len(pairs)), len(pairs)), distractor(sheet, dice))
    return dice.jostled(pairs, dice.choice((0.3, 0.8, 3)))
