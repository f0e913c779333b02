"""What a supplier's accepted invoices say of its next one, as evidence for the post-processor."""

from extraction.memory.lesson import Lesson, lesson_of
from extraction.memory.recall import recall

__all__ = ["Lesson", "lesson_of", "recall"]
