"""Whole documents: an invoice, a till receipt or a letter, broken into pages."""

from decimal import Decimal

from training.generator import addresses, closing, details, notes
from training.generator.dice import Dice
from training.generator.header import header
from training.generator.items import Items, items
from training.generator.sheet import Pair, Sheet
from training.generator.till import till_items
from training.generator.totals import totals_section
from training.generator.typesetting import (
    CENTRE,
    LEFT,
    RIGHT,
    Block,
    Placed,
    aligned,
    bold,
    gap,
    joined,
    plain,
    stack,
)


class _Pages:
    """Blocks flow down a page and on to the next."""

    def __init__(self, sheet: Sheet, dice: Dice, footer: Block, running_head: Block) -> None:
        self.sheet, self.dice, self.footer, self.running_head = sheet, dice, footer, running_head
        self.top = dice.uniform(15, 60)
        self.bottom = sheet.paper[1] - dice.uniform(15, 50) - footer.height
        self.pages: list[list[Placed]] = [[]]
        self.y = self.top

    def fits(self, block: Block) -> bool:
        return self.y + block.height < self.bottom - 3 * self.sheet.em

    def place(self, block: Block) -> None:
        self.pages[-1] += block.placed(self.sheet.margin, self.y)
        self.y += block.height

    def turn(self) -> None:
        self.pages.append([])
        self.y = self.top
        self.place(self.running_head)

    def add(self, *blocks: Block) -> None:
        for block in blocks:
            if block.width and not self.fits(block) and self.pages[-1]:
                self.turn()
            self.place(block)

    def finish(self) -> list[list[Placed]]:
        sheet, dice = self.sheet, self.dice
        numbered = dice.chance(0.85 if len(self.pages) > 1 else 0.3)
        template = dice.usual(sheet.voice.language.captions["page"])
        height = dice.choice(
            (self.top - 12, self.bottom - 12, self.bottom + self.footer.height + 2)
        )
        align = dice.choice((RIGHT, RIGHT, CENTRE, LEFT))
        for number, page in enumerate(self.pages, 1):
            page += self.footer.placed(sheet.margin, self.bottom)
            if numbered:
                text = sheet.voice.fill(
                    template, page=plain(str(number)), pages=plain(str(len(self.pages)))
                )
                label = aligned(sheet.font.scaled(0.85).set(text), sheet.width, align)
                page += label.placed(sheet.margin, height)
        return self.pages


def _running_head(sheet: Sheet, dice: Dice, first: list[Block]) -> Block:
    pairs = [details.number_pair(sheet, dice), details.date_pair(sheet, dice)]
    short = sheet.pairs(pairs, dice, dice.choice(("run-on", "columns", "inline")))
    head = dice.choices([Block(), short, stack(first)], [3, 4, 2])[0]
    return stack([head if head.height < 330 else short, gap(sheet.em * 2)])


def _carried_forward(sheet: Sheet, amount: Decimal) -> Block:
    pair = Pair(sheet.voice.caption("carried_forward"), sheet.voice.money(amount))
    return aligned(sheet.pairs([pair], Dice(0), "columns"), sheet.width, RIGHT)


def invoice_pages(sheet: Sheet, style: Dice) -> list[list[Placed]]:
    is_itemised = style.chance(0.965)
    has_totals = is_itemised or style.chance(0.5)
    top = header(sheet, style.fork(), with_total=not has_totals)
    bank_place = style.weighted({"footer": 4 * bool(sheet.sale.seller.iban), "panel": 4, "": 3})
    bank_place = bank_place if top.needs_bank else ""
    footer = closing.footer(sheet, style.fork(), top, bank_place == "footer")
    payment = closing.payment_panel(sheet, style.fork(), bank_place == "panel", top.leftovers)
    pages = _Pages(sheet, style.fork(), footer, _running_head(sheet, style.fork(), top.blocks))
    table = (till_items if style.chance(0.04) else items)(sheet, style.fork())
    table = table if is_itemised else Items(Block(), [], shows_payment=False)
    aside = style.chance(0.3)
    totals = totals_section(sheet, style.fork(), table.shows_payment, payment if aside else Block())
    totals *= has_totals
    totals_first = style.chance(0.5 if sheet.sale.trade == "utilities" else 0.03)
    carries, repeats_heading = style.chance(0.4), style.chance(0.75)
    # Forms keep their totals at the foot of the page, and roomy layouts run on to a second.
    blank = style.weighted({0: 12, style.uniform(0, 250): 4, style.uniform(250, 500): 0.7})

    pages.add(*top.blocks, *notes.opening(sheet, style.fork()))
    pages.add(*totals * totals_first, table.heading)
    carried = Decimal(0)
    for row, running in table.rows:
        if not pages.fits(row):
            forward = _carried_forward(sheet, carried) if carries and carried else Block()
            pages.place(forward)
            pages.turn()
            pages.add(table.heading if repeats_heading else Block(), forward)
        pages.place(row)
        carried = running
    pages.add(gap(sheet.em * style.scale(0.1, 3) + blank), *totals * (not totals_first))
    rest = [notes.remarks(sheet, style.fork()), [Block() if aside else payment, sheet.space(style)]]
    if style.chance(0.05):
        rest.append([notes.other_table(sheet, style.fork()), sheet.space(style)])
    pages.add(*(block for blocks in style.shuffled(rest) for block in blocks))
    if style.chance(0.5 if sheet.sale.trade == "utilities" else 0.05):
        slip = closing.payment_slip(sheet, style.fork())
        pages.add(gap(max(0, pages.bottom - pages.y - slip.height - 4 * sheet.em)), slip)
    if style.chance(0.04):
        pages.turn()
        pages.add(*_enclosure(sheet, style.fork()))
    return pages.finish()


def _enclosure(sheet: Sheet, dice: Dice) -> list[Block]:
    """Terms and conditions, a report or the body of a letter."""
    title = sheet.font.scaled(dice.uniform(1, 1.8)).set(
        bold(sheet.voice.value("other_titles")), sheet.width
    )
    blocks = [title]
    for _ in range(dice.randint(2, 6)):
        paragraph = sheet.font.set(notes.prose(sheet, dice, 4), sheet.width)
        blocks += [
            sheet.space(dice),
            notes.other_table(sheet, dice) if dice.chance(0.2) else paragraph,
        ]
    return blocks


def letter_pages(sheet: Sheet, style: Dice) -> list[list[Placed]]:
    """Post that is no invoice."""
    sale, pages = sheet.sale, _Pages(sheet, style, Block(), Block())
    for party, role in ((sale.seller, "seller"), (sale.buyer, "buyer")):
        if style.chance(0.7):
            contacts = addresses.contacts(sheet, party, style, 0.4)
            panel = addresses.party_panel(sheet, party, role, style, details=contacts)
            pages.add(
                aligned(panel, sheet.width, style.choice((LEFT, LEFT, RIGHT))), sheet.space(style)
            )
    pages.add(
        sheet.font.set(sheet.voice.say("issue_date")), sheet.space(style), *_enclosure(sheet, style)
    )
    return pages.finish()


def receipt_pages(sheet: Sheet, style: Dice) -> list[list[Placed]]:
    voice, seller, font = sheet.voice, sheet.sale.seller, sheet.font

    def centred(block: Block) -> Block:
        return aligned(block, sheet.width, CENTRE)

    more = addresses.contacts(sheet, seller, style, 0.5)
    identifiers = addresses.identifiers(sheet, seller, "seller", style) * style.chance(0.7)
    identifiers_first = style.chance(0.6)
    head = [*addresses.address(sheet, seller, "seller", style)]
    head += [sheet.inline(pair) for pair in more + identifiers * identifiers_first]
    name = font.scaled(style.uniform(1, 1.8)).set(
        bold(voice.say("seller_name")), sheet.width, CENTRE
    )
    moment = Pair([], joined([voice.say("issue_date"), voice.time()]))
    pairs = [details.number_pair(sheet, style)] * style.chance(0.85)
    pairs += [moment if style.chance(0.6) else details.date_pair(sheet, style)]
    pairs += [details.distractor(sheet, style) for _ in range(style.randint(0, 4))]
    pairs = style.shuffled(pairs)
    cut = style.choice((len(pairs), len(pairs), style.randint(0, len(pairs))))
    form = style.choice(("inline", "run-on"))
    card = [details.distractor(sheet, style) for _ in range(style.choice((0, 0, 3, 6)))]
    sections = [
        centred(stack([name, font.lines(head, sheet.width, CENTRE)], align=CENTRE)),
        centred(font.set(details.title_words(sheet, style) * style.chance(0.5), sheet.width)),
        sheet.pairs(pairs[:cut], style, form),
        stack([row for row, _ in till_items(sheet, style.fork()).rows]),
        stack(totals_section(sheet, style.fork(), False, Block())),
        sheet.pairs(pairs[cut:] + card + identifiers * (not identifiers_first), style, form),
        centred(font.set(voice.sentence("closing", style), sheet.width, CENTRE)),
    ]
    roll = stack(sections, sheet.em * style.scale(0.2, 2))
    sheet.paper = (sheet.paper[0], roll.height + 40)
    return [list(roll.placed(sheet.margin, 20))]
