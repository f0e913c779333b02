"""The shapes of invoice numbers, order numbers and other references."""

from datetime import date

from training.generator.dice import Dice
from training.generator.parties import invented_word

PREFIXES = {
    "number": [
        "INV",
        "INV",
        "INV",
        "IN",
        "RE",
        "R",
        "RG",
        "RN",
        "F",
        "FA",
        "FV",
        "FAC",
        "FAK",
        "VF",
        "SI",
        "AR",
        "A",
        "B",
        "FT",
        "FS",
        "TI",
    ],
    "credit": ["CN", "CN", "GS", "RK", "AV", "CR", "CM", "KOR", "NC", "D", "ST"],
    "order": [
        "PO",
        "PO",
        "PO",
        "P",
        "ORD",
        "SO",
        "B",
        "BC",
        "OBJ",
        "OP",
        "AB",
        "CMD",
        "OD",
        "WO",
        "45",
        "4500",
    ],
    "other": [
        "C",
        "K",
        "KD",
        "CUS",
        "LS",
        "DN",
        "DL",
        "Q",
        "REF",
        "ID",
        "PRJ",
        "ACC",
        "T",
        "S",
        "V",
    ],
}


def number_pattern(dice: Dice, kind: str) -> str:
    """A pattern for `fill`; a sender keeps to one."""
    prefix = dice.choice(PREFIXES[kind]) if dice.chance(0.6) else _letters(dice)
    separator = dice.weighted({"-": 6, "": 4, "/": 2, " ": 0.5, "_": 0.15, ".": 0.2})
    mark = separator if separator.strip() else dice.choice("-/")
    serial = "0" * dice.weighted({0: 6, 1: 1, 2: 2, 3: 1.5, 4: 0.5}) + "%"
    serial += "#" * dice.randint(0, 3)
    year = dice.weighted({"{0:%Y}": 6, "{0:%y}": 2, "{0:%Y%m}": 1, "{0:%Y%m%d}": 0.5})
    digits = "%" + "#" * dice.weighted({2: 2, 3: 3, 4: 4, 5: 4, 6: 4, 7: 3, 8: 2, 9: 3, 11: 1})
    return dice.weighted({
        digits: 22,
        serial: 7,
        year + serial: 7,
        prefix + separator + serial: 12,
        prefix + separator + digits: 12,
        prefix + separator + year + mark + serial: 12,
        prefix + year + serial: 5,
        year + mark + serial: 5,
        serial + mark + year: 4,
        prefix + separator + serial + "/{0:%m/%Y}": 2,
        "{0:%Y-%m}-" + serial: 1,
        dice.choice(("%", "%#", "%##")) + dice.choice(("/{0:%m/%Y}", "/{0:%m/%y}", "-%-%")): 2,
        dice.choice(("%", "%#", "%##")): 1.5,
        invented_word(dice) + dice.choice("-_ ") + serial: 1,
        mark.join([prefix, _letters(dice) + digits, "{0:%m}", "{0:%Y}"]): 0.7,
        digits + mark + dice.choice(("%", "%#", "?", "%#-%#", "#####")): 4,
        dice.pattern("%#") + prefix + digits: 2,
        prefix + mark + _letters(dice) + mark + year + mark + serial: 3,
        "".join(dice.choices("#?", k=dice.randint(5, 12))) + dice.choice(("#", "-000%")): 4,
        dice.choice(("%##-#######-#######", "%## ### ###", "%### ####", "%-%-%", "%#-?####")): 2,
    })  # fmt: skip


def fill(dice: Dice, pattern: str, day: date) -> str:
    return dice.pattern(pattern.format(day))


def reference(dice: Dice, day: date, kind: str = "other") -> str:
    return fill(dice, number_pattern(dice, kind), day)


def _letters(dice: Dice) -> str:
    return dice.pattern("?" * dice.randint(1, 4))
