"""What a supplier's accepted invoices say about its next one, as evidence for the post-processor."""

from extraction.memory.lesson import Lesson, lesson_of
from extraction.memory.recall import conventions_after, recall

__all__ = ["Lesson", "conventions_after", "lesson_of", "recall"]
