from tests.review.conftest import run_tasks

__all__ = ["run_tasks"]
