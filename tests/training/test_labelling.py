import numpy as np

from extraction.invoice import Invoice
from extraction.tags import TAG_INDEX, TAGS
from tests.extraction.records import values
from tests.support.typed_pages import typed
from training.answers import ABSENT, AnswerKey
from training.examples import BEGINS, INSIDE, OUTSIDE, UNKNOWN, generated_sample
from training.generator import generate
from training.labelling import Unfound, label

TABLE = """
    Pos  Item             Qty   Price   Amount
    1    Blue widget      1     50.00    50.00
    2    Blue widget      1     50.00    50.00
    3    Long red cable   2     25.00    50.00
         with plugs
    Total 150.00
"""


def column(labelled, tag):
    return labelled.labels[:, TAG_INDEX[tag]]


def where(labelled, tag, kind=BEGINS):
    """Line, column and text of each token with that label."""
    tokens = [labelled.features.tokens[at] for at in np.flatnonzero(column(labelled, tag) == kind)]
    return [(each.line, round(each.left / 6), each.text) for each in tokens]


def test_the_papers_iob_sequence():
    key = AnswerKey({"total": ("12200.00",), "currency": ("USD",)})
    labels = label(typed("Total Amount: 12 200 USD"), key).labels
    names = {BEGINS: "B", INSIDE: "I"}
    sequence = [
        " ".join(f"{names[row[at]]}-{TAGS[at]}" for at in np.flatnonzero(row > OUTSIDE)) or "O"
        for row in labels
    ]
    assert sequence == ["O", "O", "B-total", "I-total", "B-currency"]


def test_spaces_do_not_count_in_a_number():
    labelled = label(typed("Invoice 16 2054"), AnswerKey({"number": ("162054",)}))
    assert column(labelled, "number").tolist() == [OUTSIDE, BEGINS, INSIDE]


def test_every_match_is_labelled_and_a_word_may_have_several_labels():
    key = AnswerKey({"total": ("80.00",), "net_total": ("80.00",), "currency": ("EUR",)})
    labelled = label(typed("Net 80.00\nTotal €80.00"), key)
    assert where(labelled, "total") == [(1, 4, "80.00"), (2, 6, "€80.00")]
    assert where(labelled, "net_total") == where(labelled, "total")
    assert where(labelled, "currency") == [(2, 6, "€80.00")]


def test_only_a_covered_empty_field_teaches_absence():
    invoice = Invoice(values(number="4711", total="99.00"))
    labelled = label(typed("Invoice 4711 Total 98.00"), AnswerKey.of(invoice, ["order_id"]))
    assert set(column(labelled, "order_id")) == {OUTSIDE}
    assert set(column(labelled, "due_date")) == {UNKNOWN}
    assert set(column(labelled, "lines.amount")) == {UNKNOWN}
    assert set(column(labelled, "total")) == {UNKNOWN}
    assert labelled.unfound == (Unfound("total", "99.00"),)


def test_an_optional_value_teaches_nothing_where_it_stands():
    labelled = label(typed("Ref A77"), AnswerKey({"order_id": ("A77", None), "iban": ABSENT}))
    assert column(labelled, "order_id").tolist() == [OUTSIDE, UNKNOWN]
    assert labelled.unfound == ()


def test_of_two_overlapping_names_the_longer_is_labelled():
    labelled = label(typed("The Acme Ltd"), AnswerKey({"seller_name": ("Acme", "The Acme Ltd")}))
    assert column(labelled, "seller_name").tolist() == [BEGINS, INSIDE, INSIDE]


def test_coincidences_teach_nothing():
    page = "Main Street 19\nBolt   1   119.00\nVAT 19 %\nTotal 119.00\nPaid -119.00"
    invoice = Invoice(
        values(total="119.00", tax_percent="19"), (values(description="Bolt", amount="119.00"),)
    )
    labelled = label(typed(page), AnswerKey.of(invoice))
    assert where(labelled, "tax_percent") == [(3, 4, "19")]
    assert where(labelled, "tax_percent", UNKNOWN) == [(1, 12, "19")]
    assert where(labelled, "total") == [(4, 6, "119.00")]
    assert [line for line, _, _ in where(labelled, "total", UNKNOWN)] == [2, 5]


def test_the_title_is_labelled_with_the_documents_type():
    page = typed("Credit note\nReplaces our credit note 7")
    labelled = label(page, AnswerKey({"document_type": ("credit_note",)}))
    assert column(labelled, "document_type.credit_note").tolist() == [
        BEGINS, INSIDE, OUTSIDE, OUTSIDE, UNKNOWN, UNKNOWN, OUTSIDE,
    ]  # fmt: skip
    labelled = label(page, AnswerKey({"document_type": ("invoice",)}))
    assert set(column(labelled, "document_type.credit_note")) == {OUTSIDE}
    assert set(column(labelled, "document_type.invoice")) == {UNKNOWN}


def table_rows(last_amount="50.00"):
    widget = values(description="Blue widget", quantity="1", unit_price="50.00", amount="50.00")
    cable = values(description="Long red cable", quantity="2", unit_price="25", amount=last_amount)
    return AnswerKey.of(Invoice(lines=(widget, widget, cable)))


def test_each_cell_is_labelled_once_in_its_own_row():
    labelled = label(typed(TABLE), table_rows())
    assert where(labelled, "lines.amount") == [(line, 37, "50.00") for line in (2, 3, 4)]
    assert [at for _, at, _ in where(labelled, "lines.unit_price")] == [28, 28, 28]
    assert where(labelled, "lines.quantity") == [(2, 22, "1"), (3, 22, "1"), (4, 22, "2")]
    assert [text for *_, text in where(labelled, "lines.description")] == ["Blue", "Blue", "Long"]
    assert (5, 10, "plugs") in where(labelled, "lines.description", UNKNOWN)
    assert UNKNOWN not in column(labelled, "lines.amount")


def test_a_cell_that_is_not_found_leaves_the_rest_of_its_column_unknown():
    labelled = label(typed(TABLE), table_rows(last_amount="51.00"))
    assert labelled.unfound == (Unfound("lines.amount", "51.00", 2),)
    assert set(column(labelled, "lines.amount")) == {BEGINS, UNKNOWN}
    assert len(where(labelled, "lines.unit_price")) == 3


def test_labels_from_values_recover_what_the_generator_printed():
    tags = [TAG_INDEX[tag] for tag in ("number", "issue_date", "iban", "lines.amount")]
    printed = recovered = 0
    for seed in range(20):
        generated = generate(seed, scanned_share=0)
        exact = generated_sample(generated)
        labels = label(exact.features, AnswerKey.of(generated.invoice)).labels
        is_printed = exact.labels[:, tags] == BEGINS
        printed += is_printed.sum()
        recovered += (labels[:, tags] > OUTSIDE)[is_printed].sum()
    assert recovered > 0.9 * printed > 50
