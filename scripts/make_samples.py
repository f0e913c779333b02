"""Draw the sample invoices that the empty inbox offers: made-up sellers, one made-up buyer."""

import tomllib
from decimal import Decimal
from pathlib import Path
from typing import Any

from babel.numbers import format_currency
from reportlab.lib.colors import HexColor, black, white
from reportlab.pdfgen.canvas import Canvas

FOLDER = Path(__file__).parents[1] / "review" / "samples"
BUYER = ("Meadow Bakery Ltd", "3 Mill Lane", "Bath BA1 2QT", "United Kingdom")
LEFT, RIGHT, LEADING = 56, 539, 14
COLUMNS = (350, 445, RIGHT - 8)


def draw(name: str, sample: dict[str, Any]) -> None:
    canvas, colour = Canvas(str(FOLDER / f"{name}.pdf"), invariant=True), HexColor(sample["colour"])

    def write(x: float, y: float, *lines: str, size: float = 10, bold: bool = False) -> None:
        canvas.setFont("Helvetica-Bold" if bold else "Helvetica", size)
        for index, line in enumerate(lines):
            # Figures, and what stands at the right margin, end at x.
            put = canvas.drawRightString if x in (RIGHT, *COLUMNS) else canvas.drawString
            put(x, y - index * LEADING, line)

    def row(y: float, cells: list[str], bold: bool = False) -> None:
        for x, cell in zip((LEFT + 8, *COLUMNS), cells, strict=True):
            write(x, y, cell, bold=bold)

    def money(amount: Decimal) -> str:
        return format_currency(amount, sample["currency"], locale=sample["locale"])

    canvas.setFillColor(colour)
    write(LEFT, 770, sample["seller"][0], size=17, bold=True)
    write(RIGHT, 770, sample["title"], size=22, bold=True)
    canvas.rect(LEFT, 542, RIGHT - LEFT, 22, stroke=0, fill=1)
    canvas.setFillColor(white)
    row(549, sample["columns"], bold=True)
    canvas.setFillColor(black)
    write(LEFT, 750, *sample["seller"][1:])
    write(LEFT, 665, sample["bill_to"], bold=True)
    write(LEFT, 649, *BUYER)
    write(345, 665, *sample["details"])
    write(RIGHT, 665, *sample["details"].values(), bold=True)

    y, net = 542, Decimal(0)
    canvas.setStrokeGray(0.85)
    for description, quantity, price in sample["lines"]:
        y, amount = y - 25, quantity * Decimal(price)
        row(y + 9, [description, str(quantity), money(Decimal(price)), money(amount)])
        canvas.line(LEFT, y, RIGHT, y)
        net += amount
    tax = (net * Decimal(sample["rate"]) / 100).quantize(Decimal("0.01"))
    for index, amount in enumerate((net, tax, net + tax)):
        row(y - 26 - 18 * index, ["", "", sample["totals"][index], money(amount)], bold=index == 2)
    write(LEFT, y - 120, *sample["payment"])
    canvas.save()


if __name__ == "__main__":
    samples = tomllib.loads(Path(__file__).with_name("samples.toml").read_text(encoding="utf-8"))
    for name, sample in samples.items():
        draw(name, sample)
