"""How one sender words and spells things: captions, amounts, dates and sentences."""

import re
from collections.abc import Callable
from datetime import date, timedelta
from decimal import Decimal
from functools import lru_cache

from babel.dates import format_date

from training.generator import numbering
from training.generator.dice import Dice
from training.generator.locales import Language, countries
from training.generator.parties import (
    Identifier,
    invented_word,
    make_party,
    person,
    without_accents,
)
from training.generator.sale import Sale, price, rounded
from training.generator.typesetting import SPACE, WIDE_SPACE, Run, Text, joined, plain

_PLACEHOLDER = re.compile(r"\{(\w+)\}")
_FOREIGN_SIGNS = {
    "EUR": ["€", "EUR"],
    "USD": ["$", "USD", "US$"],
    "GBP": ["£", "GBP"],
    "CHF": ["CHF"],
}
_COMMON_DATE_FORMATS = (
    "yyyy-MM-dd", "dd.MM.yyyy", "dd/MM/yyyy", "d MMM yyyy", "dd-MMM-yy", "d MMMM yyyy",
    "MMMM d, yyyy", "yyyy/MM/dd", "dd-MM-yyyy", "EEEE d MMMM yyyy", "ddMMMyy", "d. M. yyyy",
)  # fmt: skip
_CASES: dict[Callable[[str], str], float] = {str: 14, str.upper: 3, str.title: 1, str.lower: 0.3}


@lru_cache
def _english() -> Language:
    return next(each.language for each in countries() if each.language.code == "en")


class Voice:
    def __init__(self, sale: Sale, style: Dice, luck: Dice) -> None:
        country = sale.country
        self.sale, self.luck, self.language = sale, luck, country.language
        # Captions are drawn by their key, so that a sender keeps them from invoice to invoice.
        self._caption_seed = style.random()
        self._caption_dice: dict[str, Dice] = {}
        bilingual = style.chance(0.02 if self.language.code == "en" else 0.08)
        abroad = self.language.code == "en" or style.chance(0.15)
        self._second_language = style.weighted(countries()).language if abroad else _english()
        self._translation = style.choice((" / ", " / ", " | ", "/", " ")) if bilingual else ""
        self._case = style.weighted(_CASES)
        self._drops_accents = style.chance(0.05)
        self.tax_name = style.usual(country.tax_names)

        self.currency, signs = country.currency, country.currency_signs
        if style.chance(0.1):
            self.currency = style.usual(list(_FOREIGN_SIGNS))
            signs = _FOREIGN_SIGNS[self.currency]
        self.sign = style.usual(signs)
        self._sign_first = style.chance(min(max(country.sign_first, 0.05), 0.97))
        self._sign_touches = style.chance(
            0.08 if self.sign.isalpha() else 0.8 if self._sign_first else 0.2
        )
        # A spreadsheet's accounting format keeps the sign at the left of the cell.
        self._sign_apart = style.chance(0.08)
        example = style.usual(country.number_formats)
        if style.chance(0.12):
            example = style.choice(("1,234.56", "1234.56", "1.234,56", "1 234,56", "1 234.56"))
        separators = re.findall(r"\D", example.replace("\xa0", " ").replace("\u202f", " "))
        self._point = separators[-1] if re.search(r"\D\d\d$", example) else ""
        self._group = separators[0] if len(separators) > bool(self._point) else ""
        self._group += " " * (self._group == "," and style.chance(0.01))
        self._point = self._point or ("." if "," in self._group else ",")
        self._whole_ending = style.weighted({None: 22, "": 2.5, ",-": float(self._point == ",")})
        self._minus = style.weighted({"-{}": 16, "{}-": 1.5, "({})": 2, "- {}": 1.5, "−{}": 0.5})
        self._dash_for_zero = style.chance(0.06)
        self._percent = style.weighted({"{}%": 6, "{} %": 4})
        self._places = style.weighted({2: 60, 3: 0.7, 1: 0.7})
        self._rate_places = style.weighted({0: 8, 1: 1, 2: 2})
        self.date_format = style.usual(
            _COMMON_DATE_FORMATS if style.chance(0.12) else country.date_formats
        )
        # A credit note's amounts are printed negative about as often as not.
        self.factor = -1 if style.chance(0.5) and sale.credit else 1

    def spelled(self, text: str) -> str:
        return without_accents(text) if self._drops_accents else text

    def caption(self, key: str, *tags: str, **values: Text) -> Text:
        if key not in self._caption_dice:
            self._caption_dice[key] = Dice(f"{self._caption_seed}{key}")
        dice = self._caption_dice[key]
        template = dice.usual(self.language.captions[key] or [""])
        if dice.chance(0.09) and "{" not in template and len(template) > 3:
            template = self._unforeseen(template, dice)
        text = self.fill(template, *tags, **values)
        translations = self._second_language.captions[key]
        if self._translation and translations and "{" not in template:
            second = self.fill(dice.usual(translations), *tags, **values)
            text = [*text, Run(self._translation), *second]
        return self.cased(text)

    def _unforeseen(self, caption: str, dice: Dice) -> str:
        """Real captions go beyond any list, so the layout must sometimes be the only clue."""
        at, words = dice.randrange(1, len(caption)), caption.split()
        longest = max(words, key=len).rstrip(".")
        return dice.weighted({
            self.babble(dice, 2): 1,
            f"{caption} {self.babble(dice, 1).lower()}": 2,
            f"{caption} {dice.choice(('({})', '{}')).format(self.babble(dice, 5).lower())}": 1.5,
            f"{self.babble(dice, 1)} {caption}": 1,
            caption[:at] + caption[at + 1 :]: 1,
            caption.replace(longest, longest[: dice.randint(3, 6)] + "."): 1.5,
            caption.replace(" ", dice.choice(("", "-"))): 0.7,
        })  # fmt: skip

    def cased(self, text: Text) -> Text:
        return [run if run.tags else Run(self._case(run.text)) for run in text]

    def value(self, key: str, *tags: str) -> Text:
        return self.fill(self.luck.usual(self.language.values[key]), *tags)

    def sentence(self, key: str, dice: Dice, *tags: str) -> Text:
        return self.fill(dice.choice(self.language.sentences[key]), *tags)

    def babble(self, dice: Dice, most: int) -> str:
        words = dice.choices(self.sale.country.local.words, k=dice.randint(1, most))
        return " ".join(words).capitalize()

    def fill(self, template: str, *tags: str, **values: Text) -> Text:
        """Put values in for the placeholders. The words around them get `tags`."""
        text: Text = []
        for index, part in enumerate(_PLACEHOLDER.split(template)):
            if index % 2:
                text += values[part] if part in values else self.say(part)
            elif part:
                text.append(Run(self.spelled(part), tags))
        return text

    def number(self, value: Decimal, places: int) -> str:
        """With at least `places` decimals, and more where the value has them."""
        whole, _, fraction = f"{abs(value):,.4f}".partition(".")
        fraction = fraction.rstrip("0").ljust(places, "0")
        digits = whole.replace(",", self._group) + (self._point + fraction if fraction else "")
        return self._minus.format(digits) if value < 0 else digits

    def money(self, value: Decimal, *tags: str, sign: bool = True, places: int = 2) -> Text:
        value *= self.factor
        if not value and self._dash_for_zero:
            return joined([self.say("cur") if sign else [], plain("-")])
        whole = self._whole_ending is not None and value == int(value)
        places = self._places if places == 2 else places
        digits = self.number(value, 0 if whole else places)
        digits += self._whole_ending or "" if whole and value >= 0 else ""
        if not sign:
            return plain(digits, *tags)
        currency, space = Run(self.sign, ("currency",)), [] if self._sign_touches else [SPACE]
        if self._sign_apart and self._sign_first:
            space = [Run(WIDE_SPACE)]
        if not self._sign_first:
            return [Run(digits, tags), *space, currency]
        if digits[0] in "-(" and self._sign_touches:
            return [Run(digits[0]), currency, Run(digits[1:].strip(), tags)]
        return [currency, *space, Run(digits, tags)]

    def percent(self, rate: Decimal, *tags: str, sign: bool = True) -> Text:
        digits = self.number(rate, self._rate_places)
        return plain(self._percent.format(digits) if sign else digits, *tags)

    def other_day(self) -> date:
        return self.sale.issue_date + timedelta(self.luck.choice((0, self.luck.randint(-45, 30))))

    def date(self, day: date, *tags: str) -> Text:
        printed = format_date(day, self.date_format, locale=self.sale.country.locale)
        return plain(self.spelled(" ".join(self._case(printed).split())), *tags)

    def period(self) -> Text:
        start = self.other_day()
        end = start + timedelta(self.luck.choice((2, 7, 29, 30, 364)))
        return [*self.date(start), Run(self.luck.choice((" - ", " – ", "-"))), *self.date(end)]

    def time(self) -> Text:
        forms = ("1#:%0", "0%:3#:1#", "%:2# AM", "%:4#PM", "1#:0#:5#")
        return plain(self.luck.pattern(self.luck.choice(forms)))

    def due_tags(self) -> tuple[str, ...]:
        sums = self.sale.sums
        return ("amount_due", "total") if sums.due == sums.total else ("amount_due",)

    def say(self, name: str) -> Text:
        """The value of a placeholder. Those named after a field are tagged as that field."""
        sale, luck = self.sale, self.luck
        match name:
            case "number" | "order_id" | "customer_number":
                return plain(getattr(sale, name), name)
            case "original_invoice":
                return plain(sale.original_invoice, *([name] if sale.credit else []))
            case "issue_date" | "due_date" | "delivery_date":
                return self.date(getattr(sale, name), name)
            case "total":
                return self.money(sale.sums.total, name)
            case "amount_due":
                return self.money(sale.sums.due, *self.due_tags())
            case "iban" if sale.seller.iban:
                return plain(sale.seller.iban, name)
            case "iban" | "bank_account":
                return _first([sale.seller.account], "bank_account")
            case "buyer_iban":
                return plain(sale.buyer.iban or luck.pattern("****####"))
            case "bic":
                return plain(sale.seller.bic, name)
            case "payment_reference":
                return plain(sale.reference.value if sale.reference else sale.number, name)
            case "seller_name" | "buyer_name":
                party = sale.seller if name == "seller_name" else sale.buyer
                return plain(self.spelled(party.name), name)
            case "seller_tax_id":
                return _first([*sale.seller.tax_ids], name)
            case "buyer_tax_id":
                return _first([*sale.buyer.tax_ids], name)
            case "seller_register_id":
                return _first([*sale.seller.register_ids], name)
            case "currency":
                return plain(self.currency, name)
            case "cur":
                return plain(self.sign, "currency")
            case "tax":
                return plain(self.tax_name)
            case "rate":
                taxes = sale.sums.taxes
                single = len(taxes) == 1
                return self.percent(taxes[0].rate, "tax_percent", "taxes.rate") if single else []
            case "base":
                return self.money(sale.sums.net, "net_total")
            case "other_date":
                return self.date(self.other_day())
            case "other_amount":
                share = rounded(sale.sums.total * luck.choice((2, 3, 97, 98, 102, 105)) / 100)
                return self.money(share if luck.chance(0.4) else price(luck, sale.country, 1, 9e4))
            case "percent":
                return self.percent(
                    Decimal(luck.choice(("2", "3", "1.5", "0.05", "8", "10", "18")))
                )
            case "period":
                return self.period()
            case _:
                return plain(self.spelled(self._filler(name)))

    def _filler(self, name: str) -> str:
        sale, luck = self.sale, self.luck
        match name:
            case "id":
                return numbering.reference(luck, sale.issue_date)
            case "days":
                return str((sale.due_date - sale.issue_date).days or 14)
            case "count" | "page" | "pages":
                return str(luck.randint(1, 12))
            case "person":
                return person(luck, sale.country)
            case "web":
                return f"www.{sale.seller.domain}"
            case "company":
                return make_party(luck, sale.country, 0.1).name
            case "word":
                return invented_word(luck)
            case "city" | "phone" | "email" | "bank":
                return str(getattr(sale.seller, name))
        raise KeyError(f"The {self.language.code} language file has an unknown placeholder: {name}")


def _first(identifiers: list[Identifier | None], tag: str) -> Text:
    return [Run(each.value, (tag,)) for each in identifiers[:1] if each]
