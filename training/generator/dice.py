"""Seeded chance, in the forms that the generator needs."""

import math
import string
from collections.abc import Mapping, Sequence
from random import Random
from typing import TypeVar

T = TypeVar("T")

_PATTERN_CHARACTERS = {"#": string.digits, "%": "123456789", "?": string.ascii_uppercase}


class Dice(Random):
    def chance(self, probability: float) -> bool:
        return self.random() < probability

    def usual(self, options: Sequence[T]) -> T:
        """Pick from a list that has its commonest entries first."""
        return options[int(len(options) * self.random() ** 1.8)]

    def weighted(self, weights: Mapping[T, float]) -> T:
        return self.choices(list(weights), list(weights.values()))[0]

    def scale(self, low: float, high: float) -> float:
        """A number whose order of magnitude is evenly spread."""
        return math.exp(self.uniform(math.log(low), math.log(high)))

    def shuffled(self, items: Sequence[T]) -> list[T]:
        return self.sample(items, len(items))

    def jostled(self, items: Sequence[T], strength: float) -> list[T]:
        """The items, each moved by about `strength` places."""
        places = [index + self.gauss(0, strength) for index in range(len(items))]
        return [items[index] for index in sorted(range(len(items)), key=places.__getitem__)]

    def pattern(self, pattern: str) -> str:
        """Fill in # with a digit, % with a digit from 1 and ? with a capital letter."""
        return "".join(
            self.choice(_PATTERN_CHARACTERS[each]) if each in _PATTERN_CHARACTERS else each
            for each in pattern
        )

    def fork(self) -> "Dice":
        """Dice for one part, whose number of throws then leaves the other parts unchanged."""
        return Dice(self.getrandbits(64))
