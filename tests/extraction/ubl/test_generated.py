"""Generated invoices from the EU, with all of their facts entered, reach EN 16931."""

from collections import Counter
from dataclasses import replace

from stdnum.eu.vat import MEMBER_STATES

from extraction.fields import FIELDS, LISTS
from extraction.ubl import to_ubl
from tests.extraction.records import values
from tests.support.ubl import assert_valid_ubl
from training.generator.dice import Dice
from training.generator.locales import countries
from training.generator.sale import make_sale
from training.generator.truth import true_invoice
from training.generator.voice import Voice

COUNT = 300
EVERYTHING = {*FIELDS, *(f"lines.{column}" for column in LISTS["lines"])}


def entered(seed):
    dice = Dice(seed)
    in_eu = [country for country in countries() if country.code.lower() in MEMBER_STATES]
    sale = make_sale(dice.fork(), dice.fork(), in_eu[seed % len(in_eu)])
    taxes = [
        values(rate=f"{tax.rate:f}", base=f"{tax.base:.2f}", amount=f"{tax.amount:.2f}")
        for tax in sale.sums.taxes
    ]
    return replace(
        true_invoice(Voice(sale, dice.fork(), dice.fork()), EVERYTHING),
        taxes=tuple(taxes or [values(category=sale.category)]),
        charges=tuple(values(amount=f"{amount:.2f}") for amount in sale.sums.charges),
    )


def test_nine_in_ten_reach_en_16931():
    claims = Counter(assert_valid_ubl(to_ubl(entered(seed))) for seed in range(COUNT))

    assert claims["EN 16931"] + claims["Peppol BIS 3"] >= 0.9 * COUNT, claims
