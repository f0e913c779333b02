"""The totals, and the summary of tax by rate."""

from decimal import Decimal

from training.generator.dice import Dice
from training.generator.sale import ZERO, Tax, price, rounded
from training.generator.sheet import Pair, Sheet
from training.generator.typesetting import (
    CENTRE,
    LEFT,
    RIGHT,
    Block,
    Run,
    Text,
    aligned,
    bold,
    joined,
    plain,
    stack,
    table,
)


def _tax_tags(sheet: Sheet) -> dict[str, list[str]]:
    """A row of the tax summary also holds the document's totals when it is the only row."""
    sums = sheet.sale.sums
    single = len(sums.taxes) == 1
    whole_base = bool(sums.taxes) and sums.taxes[0].base == sums.net
    return {
        "rate": ["taxes.rate", *["tax_percent"] * single],
        "base": ["taxes.base", *["net_total"] * whole_base],
        "amount": ["taxes.amount", *["tax_total"] * single],
        "gross": ["total"] * (single and whole_base),
    }


class _Rows:
    """The captioned figures of the totals block."""

    def __init__(self, sheet: Sheet, dice: Dice) -> None:
        self.sheet, self.dice, self.voice, self.sums = sheet, dice, sheet.voice, sheet.sale.sums
        self.sign = dice.chance(0.62)
        self.final_sign = self.sign or dice.chance(0.5)
        self.zeros = dice.chance(0.15)
        self.sloppy = dice.chance(0.025)
        # Some senders call every sum a total, or the last one net.
        self.named_as: dict[str, str] = dice.choices(
            [
                {},
                {"subtotal": "total", "net_total": "tax_sum"},
                {"total": "net_total", "subtotal": dice.choice(("subtotal", "total", "tax_gross"))},
            ],
            [20, 1.2, 0.3 if self.sums.tax else 8 if self.sums.charges else 2],
        )[0]

    def pair(self, key: str, amount: Decimal, *tags: str) -> Pair:
        final = key in ("total", "amount_due")
        caption = self.voice.caption(self.named_as.get(key, key))
        if final and not self.final_sign and self.dice.chance(0.5):
            caption += self.voice.fill(self.dice.choice((" {cur}", " ({cur})", " {currency}")))
        if self.sloppy and not final and amount:
            amount = rounded(amount * self.sheet.luck.randint(60, 120) / 100)
        value = self.voice.money(amount, *tags, sign=self.final_sign if final else self.sign)
        if final and self.final_sign and not self.voice.sign.isalpha() and self.dice.chance(0.1):
            value = joined(self.dice.shuffled([value, self.voice.say("currency")]))
        return Pair(caption, value)

    def charges(self) -> list[Pair]:
        pairs = []
        amounts = self.sums.charges or [ZERO] * self.zeros * self.dice.randint(0, 2)
        for amount in amounts:
            discount = amount < 0 or (not amount and self.dice.chance(0.5))
            shown = abs(amount) if self.dice.chance(0.35) else amount
            tags = ["charges.amount", *["discount"] * discount]
            key = "discount" if discount else "charge"
            caption, value = self.pair(key, shown, *tags)
            words = plain("".join(run.text for run in caption), "charges.description")
            if amount < 0 and self.sums.subtotal and self.dice.chance(0.5):
                share = self.voice.percent(rounded(-amount / self.sums.subtotal * 100, Decimal(1)))
                words += self.voice.fill(self.dice.choice((" {share}", " ({share})")), share=share)
            pairs.append(Pair(words, value))
        return pairs

    def tax(self, tax: Tax, key: str, seed: float) -> list[Pair]:
        voice, dice, tags = self.voice, Dice(seed), _tax_tags(self.sheet)
        rate = voice.percent(tax.rate, *tags["rate"])
        base = voice.money(tax.base, *tags["base"], sign=self.sign)
        name = plain(tax.name or voice.tax_name)
        template = dice.usual(voice.language.captions[key])
        if len(self.sums.taxes) > 1 and "{rate}" not in template and not tax.name:
            template += " {rate}"
        if tax.name and "{tax}" not in template:
            template = "{tax} {rate}"
        caption = voice.cased(voice.fill(template, rate=rate, base=base, tax=name))
        pairs = [Pair(caption, voice.money(tax.amount, *tags["amount"], sign=self.sign))]
        if "{rate}" not in template and dice.chance(0.25):
            pairs.insert(0, Pair(voice.caption("tax_rate"), rate))
        elif "{base}" not in template and dice.chance(0.25 if len(self.sums.taxes) > 1 else 0.03):
            pairs.insert(0, Pair(joined([voice.caption("tax_base"), rate]), base))
        return pairs

    def taxes(self, key: str, summarised: bool) -> list[Pair]:
        sums, dice = self.sums, self.dice
        if not sums.taxes:
            return self.tax(Tax("", ZERO, sums.net, ZERO), key, dice.random())[-1:] * dice.chance(
                0.35
            )
        summed = self.pair("tax_total", sums.tax, "tax_total")
        if dice.chance(0.7 if summarised else 0.08):
            return [summed]
        seed = dice.random()
        pairs = [pair for tax in sums.taxes for pair in self.tax(tax, key, seed)]
        return pairs + [summed] * dice.chance(0.3 if len(sums.taxes) > 1 else 0.04)

    def up_to_total(self, summarised: bool) -> list[Pair]:
        """`summarised` says that a table gives the tax by rate, so that rows may be left out."""
        sums, dice = self.sums, self.dice
        charges = self.charges()
        rounding = [self.pair("rounding", sums.rounding, "rounding")]
        rounding *= dice.chance(0.9 if sums.rounding else 0.2 * self.zeros)
        total = [self.pair("total", sums.total, "total")]
        if sums.due == sums.total and dice.chance(0.25):
            total = [self.pair("amount_due", sums.total, "total", "amount_due")]
        if sums.rounding and dice.chance(0.4):
            rounding.insert(0, self.pair("total", sums.total - sums.rounding, "total"))
        net = [self.pair("net_total", sums.net, "net_total")]
        is_net = ["net_total"] * (sums.subtotal == sums.net)
        subtotal = [self.pair("subtotal", sums.subtotal, "subtotal", *is_net)]
        if summarised and not charges and dice.chance(0.5):
            return rounding + total
        if sums.gross_priced:
            before = subtotal * dice.chance(0.8 if charges else 0.15) + charges + rounding
            included = self.taxes(dice.weighted({"tax_included": 3, "tax": 1}), summarised)
            inside = dice.jostled(net * dice.chance(0.5) + included, 0.5)
            return before + (total + inside if dice.chance(0.6) else inside + total)
        taxes = self.taxes("tax", summarised)
        if not charges:
            first = dice.choices(
                [net, subtotal, subtotal + net, []], [5, 4, 0.6, 0.7 if taxes else 8]
            )[0]
            if len(sums.lines) > 1 and dice.chance(0.03):
                parts = (sums.lines[0].amount, sums.subtotal - sums.lines[0].amount)
                first = [self.pair("group_subtotal", part) for part in parts] + first * dice.chance(
                    0.6
                )
            return first + taxes + rounding + total
        if sums.charges_taxed:
            return (
                subtotal * dice.chance(0.9)
                + charges
                + net * dice.chance(0.55)
                + taxes
                + rounding
                + total
            )
        if taxes and dice.chance(0.25):
            before_charges = [self.pair("total", sums.subtotal + sums.tax)]
            return subtotal + taxes + before_charges + charges + rounding + total
        return subtotal + dice.jostled(taxes + charges, 0.7) + rounding + total

    def after_total(self, payment_shown: bool) -> list[Pair]:
        sums, dice, voice = self.sums, self.dice, self.voice
        pairs = []
        if sums.previous_balance:
            pairs.append(self.pair("previous_balance", sums.previous_balance, "previous_balance"))
        if (sums.prepaid and not payment_shown) or (
            self.zeros and not sums.prepaid and dice.chance(0.6)
        ):
            paid = self.pair("prepaid", sums.prepaid * dice.choice((1, 1, -1)), "prepaid")
            if sums.prepaid == sums.total and dice.chance(0.4):
                paid = Pair(voice.value("paid", "payment_method.paid"), paid.value)
            pairs.append(paid)
        if sums.prepaid and sums.tax and sums.total and dice.chance(0.12):
            # The tax that the deposit holds.
            base = rounded(sums.prepaid * sums.net / sums.total)
            pairs += [self.pair("tax_base", base), self.pair("tax_amount", sums.prepaid - base)]
        if sums.withheld:
            pairs.append(self.pair("withholding", -sums.withheld))
        if dice.chance(0.93 if sums.due != sums.total else 0.9 if pairs else 0.13):
            pairs.append(self.pair("amount_due", sums.due, *voice.due_tags()))
        if dice.chance(0.07):
            pairs.append(Pair(voice.caption("other_amount"), voice.say("other_amount")))
        if dice.chance(0.025):
            pairs.append(self.converted())
        if self.zeros and dice.chance(0.4):
            unused = dice.choice(("prepaid", "discount", "charge", "rounding", "other_amount"))
            pairs.insert(0, Pair(voice.caption(unused), []))
        return pairs

    def converted(self) -> Pair:
        """The total or the tax again, in another currency."""
        voice, dice = self.voice, self.dice
        code = plain(
            dice.choice([each for each in ("EUR", "USD", "GBP", "CZK") if each != voice.currency])
        )
        key, amount = dice.choice((("amount_due", self.sums.total), ("tax_total", self.sums.tax)))
        caption = self.sheet.voice.language.captions[key][0]
        value = voice.money(rounded(amount * Decimal(dice.scale(0.03, 25))), sign=False)
        return Pair(joined([voice.fill(caption), code]), joined([value, code * dice.chance(0.7)]))

    def settled_balance(self) -> list[Pair]:
        """Last period's bill and its payment, which cancel out."""
        amount = price(self.sheet.luck, self.sheet.sale.country, 20, 900)
        return [self.pair("previous_balance", amount), self.pair("prepaid", -amount)]


def totals(sheet: Sheet, dice: Dice, summarised: bool, payment_shown: bool) -> Block:
    rows, font = _Rows(sheet, dice.fork()), sheet.font
    form = dice.weighted({"columns": 20, "grid": 1.7, "inline": 1.7, "above": 0.3})
    pairs = rows.up_to_total(summarised) + rows.after_total(payment_shown)
    if dice.chance(0.5) and sheet.sale.trade == "utilities" and not rows.sums.previous_balance:
        pairs = rows.settled_balance() + pairs
    if rows.zeros and dice.chance(0.5):
        unused = dice.choice(("prepaid", "discount", "charge", "tax_rate"))
        pairs.insert(min(1, len(pairs) - 1), Pair(sheet.voice.caption(unused), []))
    if dice.chance(0.03):
        pairs = pairs[-1:] + pairs[:-1]
    if form != "columns":
        return sheet.pairs(pairs, dice, form, dice.choice((LEFT, RIGHT)))
    colon, final_font = dice.choice((sheet.colon, "")), font.scaled(dice.choice((1, 1, 1.1, 1.4)))
    heavy, apart = dice.weighted({"final": 6, "none": 2, "all": 1.5}), dice.chance(0.15)
    cells = []
    for caption, value in pairs:
        final = any(tag in ("total", "amount_due") for run in value for tag in run.tags)
        caption, middle = _detach_figures(caption) if apart else (caption, [])
        if apart and len(value) > 1 and "currency" in value[0].tags and not middle:
            middle, value = value[:1], value[1:]
        is_bold = heavy == "all" or (final and heavy == "final")
        texts = ([*caption, Run(colon)], middle, value)
        cells.append(
            [
                (final_font if final else font).set(bold(text, is_bold), sheet.width * 0.6)
                for text in texts
            ]
        )
    aligns = (dice.choice((LEFT, LEFT, RIGHT)), RIGHT, dice.weighted({RIGHT: 12, LEFT: 1}))
    spare = sheet.width - table(cells, aligns, 0).width
    spacing = max(min(sheet.em * dice.scale(0.5, 30), spare / 2), sheet.em * 0.3)
    return table(cells, aligns, spacing, sheet.em * dice.choice((0, 0, 0.3, 0.6, 1.1)))


def _detach_figures(caption: Text) -> tuple[Text, Text]:
    """Part a rate that ends a caption from it, to stand in a column of its own."""
    return (caption[:-1], caption[-1:]) if "taxes.rate" in caption[-1].tags else (caption, [])


def tax_summary(sheet: Sheet, dice: Dice) -> Block:
    voice, sums, tags = sheet.voice, sheet.sale.sums, _tax_tags(sheet)
    font = sheet.font.scaled(dice.choice((1, 0.9, 0.8)))
    sign, percent_sign, named = dice.chance(0.25), dice.chance(0.75), dice.chance(0.25)
    keys = dice.jostled(["tax_rate", "tax_base", "tax_amount"], 0.5) + ["tax_gross"] * dice.chance(
        0.6
    )

    def money(amount: Decimal, tags: list[str]) -> Text:
        return voice.money(amount, *tags, sign=sign)

    def row(tax: Tax, tags: dict[str, list[str]]) -> dict[str, Text]:
        name = plain(tax.name) if tax.name else voice.caption("rate_name") if named else []
        return {
            "tax_rate": joined([name, voice.percent(tax.rate, *tags["rate"], sign=percent_sign)]),
            "tax_base": money(tax.base, tags["base"]),
            "tax_amount": money(tax.amount, tags["amount"]),
            "tax_gross": money(tax.base + tax.amount, tags["gross"]),
        }

    rows = [row(tax, tags) for tax in sums.taxes]
    if dice.chance(0.1 + sheet.sale.country.boxed * 0.3):
        # Forms list every rate, used or not.
        used = {tax.rate for tax in sums.taxes}
        unused = {Decimal(rate) for rate in [*sheet.sale.country.tax_rates[:3], "0"]} - used
        rows += [
            row(Tax("", rate, ZERO, ZERO), {key: [] for key in tags}) for rate in sorted(unused)
        ]
        rows = dice.shuffled(rows)
    if sums.prepaid and sums.total and len(sums.taxes) == 1 and dice.chance(0.5):
        # A deposit is taken off in the summary, whose last row is then no longer the total.
        for key, gross, tag in (
            ("prepaid", -sums.prepaid, "prepaid"),
            ("tax_sum", sums.due, "amount_due"),
        ):
            base = rounded(gross * sums.net / sums.total)
            figures = (
                voice.caption(key),
                money(base, []),
                money(gross - base, []),
                money(gross, [tag]),
            )
            rows.append(
                dict(zip(("tax_rate", "tax_base", "tax_amount", "tax_gross"), figures, strict=True))
            )
    elif dice.chance(0.6 if len(rows) > 1 else 0.35):
        sum_row = {
            "tax_rate": voice.caption("tax_sum") if dice.chance(0.85) else [],
            "tax_base": money(sums.net, ["net_total"]),
            "tax_amount": money(sums.tax, ["tax_total"]),
            "tax_gross": money(sums.net + sums.tax, ["total"]),
        }
        rows.insert(0 if dice.chance(0.1) else len(rows), sum_row)
    heavy = dice.chance(0.5)
    texts = [[bold(voice.caption(key), heavy) for key in keys]]
    texts += [[each[key] for key in keys] for each in rows]
    if dice.chance(0.07):
        texts = [list(column) for column in zip(*texts, strict=True)]
    cells = [[font.set(text, font.size * 13) for text in each] for each in texts]
    aligns = [dice.choice((LEFT, RIGHT))] + [dice.weighted({RIGHT: 6, CENTRE: 1, LEFT: 1})] * (
        len(cells[0]) - 1
    )
    spare = (sheet.width - table(cells, aligns, 0).width) / len(aligns)
    spacing = max(min(font.size * dice.scale(1, 8), spare), font.size * 0.6)
    summary = table(cells, aligns, spacing, font.size * dice.choice((0, 0.2, 0.6)))
    return stack([sheet.heading("tax_heading", dice), summary]) if dice.chance(0.35) else summary


def totals_section(sheet: Sheet, dice: Dice, payment_shown: bool, aside: Block) -> list[Block]:
    """The totals with the tax summary and `aside`, which stands at their left where it fits."""
    sale = sheet.sale
    share = (0.2 if sale.country.iban else 0.05) + sale.country.boxed * 0.5
    share += 0.35 * (len(sale.sums.taxes) > 1 or sale.sums.gross_priced)
    summarised = dice.chance(share) and bool(sale.sums.taxes)
    summary = tax_summary(sheet, dice.fork()) if summarised else Block()
    figures = totals(sheet, dice.fork(), summarised, payment_shown)
    if summarised and dice.chance(0.35):
        summary, aside = aside, summary
    if aside.height and aside.width + figures.width < sheet.width - sheet.em:
        figures, aside = sheet.across([aside, figures], dice), Block()
    figures = aligned(figures, sheet.width, dice.weighted({RIGHT: 12, LEFT: 1.3, 0.7: 1}))
    summary = aligned(summary, sheet.width, dice.choice((LEFT, RIGHT)))
    first, second = dice.shuffled([figures, summary])
    return [first, sheet.space(dice), second, sheet.space(dice), aside]
