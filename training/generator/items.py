"""The table of line items."""

from dataclasses import dataclass
from decimal import Decimal

from training.generator.dice import Dice
from training.generator.sale import ZERO, Line, price, rounded
from training.generator.sheet import Sheet
from training.generator.typesetting import (
    CENTRE,
    LEFT,
    RIGHT,
    Block,
    Run,
    Text,
    beside,
    bold,
    column_widths,
    gap,
    joined,
    plain,
    stack,
    table_row,
    untagged,
)

TEXT_COLUMNS = ("position", "code", "line_date", "description", "unit", "other_column")
# Columns that are dropped first when the table is wider than the page.
SPARE_COLUMNS = ("other_column", "position", "line_tax", "unit_price_gross", "line_date", "code")


@dataclass(frozen=True)
class Items:
    heading: Block
    # Each with the sum of the amounts down to it, for "carried forward".
    rows: list[tuple[Block, Decimal]]
    shows_payment: bool


def _columns(sheet: Sheet, dice: Dice) -> list[str]:
    """The captions' keys, from left to right."""
    sale, sums = sheet.sale, sheet.sale.sums
    european, hotel = bool(sale.country.iban), sale.trade == "hotel"
    odds = {
        "position": 0.3,
        "line_date": 0.8 if hotel else 0.08,
        "code": 0.4 if sale.trade == "goods" else 0.1,
    }
    before = [key for key, odd in odds.items() if dice.chance(odd)]
    figures = []
    if dice.chance(0.35 if hotel else 0.86):
        figures = ["quantity", "unit"] if dice.chance(0.35 if european else 0.15) else ["quantity"]
        if dice.chance(0.1):
            figures.reverse()
        if dice.chance(0.15):
            before, figures = dice.jostled(before + figures, 0.6), []
        if dice.chance(0.92):
            figures.insert(0 if dice.chance(0.2) else len(figures), "unit_price")
    elif dice.chance(0.15):
        figures = ["unit_price"]
    if dice.chance(0.06) or any(line.discount for line in sums.lines):
        figures.append("line_discount")
    amounts = ["line_amount"]
    if dice.chance(
        0.03 if not sums.taxes else 0.45 if european or sale.country.code == "IN" else 0.18
    ):
        if (
            dice.chance(0.6 if sale.country.code == "IN" else 0.2 + sale.country.boxed * 0.6)
            and not sums.gross_priced
        ):
            amounts = ["line_amount_net", "line_tax_rate", "line_tax", "line_amount_gross"]
            amounts = [
                key for key in dice.jostled(amounts, 0.45) if "tax" not in key or dice.chance(0.8)
            ]
            if "unit_price" in figures and dice.chance(0.15):
                figures.append("unit_price_gross")
            if dice.chance(0.15):
                amounts.remove("line_amount_net")
            if len(sums.taxes) == 2 and sums.taxes[0].name:
                amounts[-1:-1] = ["line_tax_half"] * 2
                amounts = [key for key in amounts if key != "line_tax"]
        elif dice.chance(0.2):
            amounts.append("line_tax_rate")
        else:
            figures.insert(dice.randint(0, len(figures)), "line_tax_rate")
            figures += ["line_tax"] * dice.chance(0.2)
    columns = [*before, "description", *figures, *amounts]
    for _ in range(dice.weighted({0: 16, 1: 3, 2: 1, 5: 0.8})):
        columns.insert(dice.randint(0, len(columns) - 1), "other_column")
    return columns + ["payments_column"] * (hotel and dice.chance(0.55))


class _Cells:
    """What one sender prints in each column."""

    def __init__(self, sheet: Sheet, dice: Dice, columns: list[str]) -> None:
        self.sheet, self.voice, self.columns = sheet, sheet.voice, columns
        self.sign = dice.chance(0.42)
        self.price_places = dice.weighted({2: 20, 3: 0.6, 4: 1.2})
        self.quantity_places = dice.weighted({0: 12, 1: 1, 2: 4, 3: 1.2, 4: 0.4})
        self.quantity_suffix = dice.weighted(
            {"": 16, " {unit}": 4, "{unit}": 0.5, "x": 0.5, " x": 0.5}
        )
        self.percent_sign = dice.chance(0.7)
        self.position_form = dice.weighted({"{}": 14, "{}.": 3, "{}0": 1, "{:03}": 1, "1.{}": 1})
        self.code_form = dice.weighted({"": 20, "[{}] ": 0.7, "{} ": 1, "{} - ": 0.7})
        self.detail_share = dice.choice((0, 0, 0, 0.4, 1))
        self.bold_description = dice.chance(0.15)
        self.upper = dice.chance(0.08)
        self.captioned_codes, self.price_notes = dice.chance(0.1), dice.chance(0.04)
        self.others = [
            dice.choice(("id", "count", "other_date", "word", "period", "time", "code"))
            for _ in columns
        ]
        # Sample invoices and slips of the pen: figures that do not multiply out.
        self.sloppy = dice.chance(0.03)

    def description(self, line: Line) -> list[Text]:
        """The description's paragraphs: all one value, which begins in the first."""
        voice, luck = self.voice, self.sheet.luck
        text = voice.spelled(line.description.upper() if self.upper else line.description)
        code = self.code_form.format(line.code) if "code" not in self.columns else ""
        paragraphs = [
            [Run(code, ("lines.code",)), Run(text, ("lines.description",), self.bold_description)]
        ]
        while len(paragraphs) < 4 and luck.chance(self.detail_share / len(paragraphs) ** 1.5):
            detail = voice.value("details") if luck.chance(0.6) else plain(voice.babble(luck, 12))
            if luck.chance(0.12):
                figure = voice.say(luck.choice(("other_amount", "percent", "id", "count")))
                detail = joined([plain(voice.babble(luck, 2) + ":"), figure])
            more = "".join(run.text for run in detail)
            paragraphs.append([Run(more, ("lines.description",), continues=True)])
        return paragraphs

    def cell(self, index: int, line: Line, position: int) -> Text:
        voice, luck, sign = self.voice, self.sheet.luck, self.sign
        match self.columns[index]:
            case "position":
                return plain(self.position_form.format(position))
            case "line_date":
                return voice.say("other_date")
            case "code" if self.captioned_codes:
                more = joined([voice.caption("other_id"), voice.say("id")]) * luck.chance(0.6)
                return joined([voice.caption("code"), plain(line.code, "lines.code"), more])
            case "code":
                return plain(line.code, "lines.code")
            case "quantity":
                quantity = plain(
                    voice.number(line.quantity, self.quantity_places), "lines.quantity"
                )
                suffix = "" if "unit" in self.columns else self.quantity_suffix
                return quantity + voice.fill(suffix, unit=plain(line.unit, "lines.unit"))
            case "unit":
                return plain(line.unit, "lines.unit")
            case "unit_price":
                each = price(luck, voice.sale.country) if self.sloppy else line.price
                return voice.money(each, "lines.unit_price", sign=sign, places=self.price_places)
            case "unit_price_gross":
                return voice.money(rounded(line.price * (1 + line.rate / 100)), sign=sign)
            case "line_discount" if line.discount or self.percent_sign:
                return voice.percent(line.discount, sign=self.percent_sign)
            case "line_tax_rate":
                return voice.percent(line.rate, "lines.tax_percent", sign=self.percent_sign)
            case "line_tax_half":
                return voice.money(rounded(line.tax / 2), sign=sign)
            case "line_tax":
                return voice.money(line.tax, sign=sign)
            case "line_amount" | "line_amount_net":
                return voice.money(line.amount, "lines.amount", sign=sign)
            case "line_amount_gross":
                tags = [] if "line_amount_net" in self.columns else ["lines.amount"]
                return voice.money(line.net + line.tax, *tags, sign=sign)
            case "other_column" if self.others[index] == "time":
                return voice.time()
            case "other_column" if self.others[index] == "code":
                return plain(luck.pattern("%###" + "##" * (index % 3)))
            case "other_column":
                return voice.say(self.others[index])
        return []

    def heading(self, key: str, dice: Dice) -> Text:
        if key == "other_column" and dice.chance(0.4):
            words = self.voice.language.captions[
                dice.choice(("credit_title", "order_id", "number"))
            ]
            borrowed = f"{dice.usual(words).split()[0]} {self.voice.babble(dice, 1)}"
            return self.voice.cased(
                plain(borrowed if dice.chance(0.2) else self.voice.babble(dice, 2))
            )
        if key == "line_tax_half":
            return plain(dice.choice(self.sheet.sale.sums.taxes).name)
        if key == "unit" and dice.chance(0.2):
            return []
        gross = {"unit_price": "unit_price_gross", "line_amount": "line_amount_gross"}
        if self.sheet.sale.sums.gross_priced and dice.chance(0.4):
            key = gross.get(key, key)
        elif key == "line_amount" and not self.sheet.sale.sums.gross_priced and dice.chance(0.15):
            key = "line_amount_net"
        return self.voice.caption(key)


def items(sheet: Sheet, dice: Dice) -> Items:
    columns, seed = _columns(sheet, dice), dice.random()
    while True:
        table = _Table(sheet, Dice(seed), columns)
        spare = next((key for key in SPARE_COLUMNS if key in columns), None)
        if table.fits or not spare:
            return table.build()
        columns.remove(spare)


class _Table:
    def __init__(self, sheet: Sheet, dice: Dice, columns: list[str]) -> None:
        self.sheet, self.dice, self.columns = sheet, dice, columns
        self.cells = _Cells(sheet, dice, columns)
        font = self.font = sheet.font.scaled(0.78 if len(columns) > 6 else dice.choice((1, 1, 0.9)))
        self.at = columns.index("description")
        self.heading_texts = [self.cells.heading(key, dice) for key in columns]
        if not self.cells.sign and dice.chance(0.25):
            for index, key in enumerate(columns):
                if key.startswith(("line_amount", "unit_price")):
                    self.heading_texts[index] += sheet.voice.fill(
                        dice.usual((" ({cur})", " {cur}"))
                    )
        wrap, heavy = font.size * dice.choice((5, 8, 14)), dice.chance(0.65)
        self.headings = [font.set(bold(text, heavy), wrap) for text in self.heading_texts]
        self.headings[self.at] = font.set(bold(self.heading_texts[self.at], heavy), font.size * 14)
        self.body = [
            [self.cell(index, line, position) for index in range(len(columns))]
            for position, line in enumerate(sheet.sale.sums.lines, 1)
        ]
        self.widths = column_widths([self.headings, *self.body])
        spare = sheet.width - sum(self.widths) + self.widths[self.at]
        self.fits = spare > font.size * (10 + len(columns))
        share = dice.uniform(0.03, 0.7) * spare / max(len(columns) - 1, 1)
        self.spacing = min(max(share, font.size * 0.5), font.size * 9)
        self.widths[self.at] = max(spare - self.spacing * (len(columns) - 1), font.size * 8)
        figures = dice.weighted({RIGHT: 8, LEFT: 1.5, CENTRE: 1.2})
        self.aligns = [LEFT if key in TEXT_COLUMNS else figures for key in columns]

    def cell(self, index: int, line: Line, position: int) -> Block:
        key, voice = self.columns[index], self.sheet.voice
        text = self.cells.cell(index, line, position)
        if key == "unit_price" and self.cells.price_notes:
            # The list price and the discount, above the price that counts.
            off = voice.money(ZERO, sign=False)
            rows = [
                ("unit_price_gross", untagged(text)),
                ("line_discount", off),
                ("tax_base", text),
            ]
            return self.font.lines([joined([voice.caption(key), each], ": ") for key, each in rows])
        return self.font.set(text, self.font.size * (10 if key == "code" else 30))

    def row(self, cells: list[Block], drop: float = 0) -> Block:
        return table_row(cells, self.widths, self.aligns, self.spacing, drop)

    def sparse_row(self, text: Text, **figures: Text) -> Block:
        cells = [self.font.set(figures.get(key, [])) for key in self.columns]
        cells[self.at] = self.font.set(text, self.widths[self.at])
        return self.row(cells)

    def build(self) -> Items:
        sheet, dice, font = self.sheet, self.dice, self.font
        voice, luck, sums = sheet.voice, sheet.luck, sheet.sale.sums
        padding = gap(font.size * dice.choice((0, 0.1, 0.3, 0.6, 1, 1.6)))
        aligns = dice.weighted(
            {tuple(self.aligns): 3, (dice.choice((LEFT, CENTRE)),) * len(self.aligns): 1}
        )
        heading = table_row(
            self.headings, self.widths, aligns, self.spacing, dice.choice((0, 0.5, 1))
        )
        heading = stack([heading, gap(font.size * dice.random())]) if dice.chance(0.92) else Block()
        drop = dice.weighted({0: 10, 0.5: 2.5, 1: 1})
        figures_below = dice.chance(0.05) and len(self.columns) > 3
        sub_rows, sub_rows_named = dice.chance(0.05), dice.chance(0.6)
        grouped = dice.chance(0.07) and len(sums.lines) > 2
        wrap = self.widths[self.at] * dice.uniform(0.75, 1)
        rows: list[tuple[Block, Decimal]] = []
        running = group_start = ZERO
        for index, (line, cells) in enumerate(zip(sums.lines, self.body, strict=True)):
            if (grouped and running == group_start) or luck.chance(0.02):
                rows.append((font.set(bold(plain(voice.babble(luck, 4)), grouped)), running))
            paragraphs = self.cells.description(line)
            if figures_below:
                indent = sum(self.widths[: self.at]) + self.spacing * self.at
                description = font.lines(paragraphs, sheet.width - indent)
                row = stack([beside([Block(), description], indent), self.row(cells)])
            else:
                cells[self.at] = font.lines(paragraphs, wrap)
                row = self.row(cells, drop)
            if sub_rows:
                # A second row of figures that belong to the item: a deposit, a period, a weight.
                key = dice.choice([key for key in self.columns if key != "description"])
                note = voice.say(luck.choice(("other_amount", "count", "percent", "id")))
                row = stack(
                    [
                        row,
                        self.sparse_row(
                            plain(voice.babble(luck, 3)) * sub_rows_named,
                            **{key: note * ("amount" not in key)},
                        ),
                    ]
                )
            running += line.amount
            rows.append((stack([row, padding]), running))
            if grouped and (luck.chance(0.4) or index == len(sums.lines) - 1):
                amount = voice.money(running - group_start, sign=self.cells.sign)
                caption = bold(voice.caption("group_subtotal"))
                rows.append(
                    (self.sparse_row(caption, line_amount=amount, line_amount_net=amount), running)
                )
                group_start = running
        if dice.chance(0.04):
            # A spreadsheet's unused rows.
            zero = voice.money(ZERO, sign=self.cells.sign)
            rows += [
                (stack([self.sparse_row([], line_amount=zero), padding]), running)
            ] * dice.randint(1, 6)
        paid = "payments_column" in self.columns and bool(sums.prepaid)
        if paid:
            amount = voice.money(
                sums.prepaid * dice.choice((1, -1)), "prepaid", sign=self.cells.sign
            )
            card = voice.value("paid", "payment_method.paid")
            row = self.sparse_row(card, payments_column=amount, line_date=voice.say("other_date"))
            rows.insert(dice.choice((0, len(rows), len(rows))), (row, running))
        if sum_row := self._sum_row(paid):
            rows.append((stack([gap(font.size * dice.random()), sum_row]), running))
        return Items(heading, rows, paid)

    def _sum_row(self, paid: bool) -> Block | None:
        """Sums under their columns, as a table with net, tax and gross columns often has."""
        voice, sums = self.sheet.voice, self.sheet.sale.sums
        several = "line_amount_gross" in self.columns or "payments_column" in self.columns
        if sums.charges or not self.dice.chance(0.55 if several else 0.05):
            return None

        def money(amount: Decimal, *tags: str) -> Text:
            return voice.money(amount, *tags, sign=self.cells.sign)

        whole = sums.gross_priced or not sums.tax
        quantities = voice.number(sum((line.quantity for line in sums.lines), ZERO), 0)
        return self.sparse_row(
            bold(voice.caption("tax_sum")),
            quantity=plain(quantities) if self.dice.chance(0.3) else [],
            line_amount=money(sums.subtotal, "total" if whole else "net_total", "subtotal"),
            line_amount_net=money(sums.net, "net_total", "subtotal"),
            line_tax=money(sums.tax, "tax_total"),
            line_tax_half=money(rounded(sums.tax / 2), "taxes.amount"),
            line_amount_gross=money(sums.net + sums.tax, "total"),
            payments_column=money(sums.prepaid, "prepaid") if paid else [],
        )
