import pytest

from tests.review.desk.clerk import Desk


@pytest.fixture
def desk(page):
    """The review page in the clerk's window."""
    return Desk(page)


@pytest.fixture
def colleagues_desk(open_page, colleague):
    return Desk(open_page(colleague))
