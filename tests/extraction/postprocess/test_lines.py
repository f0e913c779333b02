from tests.extraction.postprocess.tagged import decide, table
from tests.support.typed_pages import typed

COLUMNS = "description quantity unit_price amount"


def test_a_description_may_wrap_above_and_below_its_figures():
    page = typed("""
        Oak table
                       2   50.00   100.00
        oiled
        Chair          4   10.00    40.00
    """)
    invoice = decide(
        page,
        {
            "lines.description": {"Oak table": 0.99, "oiled": 0.6, "Chair": 0.99},
            "lines.quantity": "2|4",
            "lines.unit_price": "50.00|10.00",
            "lines.amount": "100.00|40.00",
        },
    )
    assert table(invoice.lines, COLUMNS) == [
        ("Oak table oiled", "2", "50.00", "100.00"),
        ("Chair", "4", "10.00", "40.00"),
    ]


def test_a_row_that_breaks_the_sum_is_left_out_if_it_is_doubtful():
    page = typed(
        "Bolts   60.00\nNuts   40.00", "Carried forward   100.00\nGlue   5.00\nNet   105.00"
    )
    invoice = decide(
        page,
        {
            "lines.description": "Bolts|Nuts|Glue",
            "lines.amount": {"60.00": 0.99, "40.00": 0.99, "100.00": 0.6, "5.00": 0.3},
            "net_total": "105.00",
        },
    )
    assert table(invoice.lines, "description amount") == [
        ("Bolts", "60.00"), ("Nuts", "40.00"), ("Glue", "5.00"),
    ]  # fmt: skip
    assert [row["amount"].page for row in invoice.lines] == [1, 1, 2]


def test_the_product_tells_the_quantity_from_the_position():
    invoice = decide(
        "1   Bolts   3   20.00   60.00",
        {
            "lines.quantity": {"1": 0.6, "3": 0.4},
            "lines.unit_price": "20.00",
            "lines.amount": "60.00",
        },
    )
    assert table(invoice.lines, "quantity") == [("3",)]


def test_a_rounded_unit_price_is_not_recomputed():
    invoice = decide(
        "Bolts   300   0.33   100.00",
        {"lines.quantity": "300", "lines.unit_price": "0.33", "lines.amount": "100.00"},
    )
    assert table(invoice.lines, "quantity unit_price amount") == [("300", "0.33", "100.00")]
