import json
from io import StringIO

import pytest
from django.core.management import CommandError, call_command

from extraction.pipeline import Extraction
from review.models import Acceptance
from tests.review.seed import seed_extraction
from training.corpora import Case, key_of
from training.evaluation import HEADER_FIELDS
from training.experiment import split
from training.generator import generate
from training.generator.pdf import to_pdf


def experiment(*arguments):
    out = StringIO()
    call_command("experiment", *map(str, arguments), stdout=out)
    return out.getvalue()


def report(*arguments):
    return json.loads(experiment(*arguments, "--json"))


def write_corpus(folder, entries):
    (folder / "files").mkdir()
    for entry, content in entries:
        (folder / "files" / entry["file"]).write_bytes(content)
    (folder / "labels.jsonl").write_text("".join(json.dumps(each) + "\n" for each, _ in entries))
    return folder


@pytest.fixture(scope="module")
def invoices():
    generated = (generate(seed, sender=seed % 5, scanned_share=0) for seed in range(10))
    return [each for each in generated if each.invoice.fields]


@pytest.fixture(scope="module")
def corpus(invoices, tmp_path_factory):
    entries = []
    for index, each in enumerate(invoices):
        key = each.invoice.fields
        labels = {name: key[name].value if name in key else "?" for name in HEADER_FIELDS}
        entry = {"file": f"{index}.pdf", "issuer": str(index % 5), "part": "a", "labels": labels}
        entries.append((entry, to_pdf(each.document)))
    broken = {"file": "broken.pdf", "part": "b", "labels": {"number": "7"}}
    return write_corpus(tmp_path_factory.mktemp("corpus"), [*entries, (broken, b"%PDF-1.4")])


@pytest.mark.parametrize("by", ["random", "sender"])
def test_a_split_is_70_10_20_and_seeded(by):
    cases = [Case(index, None, str(index % 20)) for index in range(100)]
    parts = split(cases, by, seed=1)
    assert [len(each) for each in parts] == [70, 10, 20]
    assert sorted(case for part in parts for case in part) == cases
    assert parts == split(cases, by, seed=1) != split(cases, by, seed=2)
    training, _, test = ({case.sender for case in part} for part in parts)
    assert training.isdisjoint(test) == (by == "sender")


def test_the_oracle_reads_a_corpus_almost_perfectly(corpus, invoices):
    result = report(corpus, "--classifier", "oracle", "--part", "a", "--jobs", 1)
    assert result["documents"] == len(invoices)
    assert result["cloudscan8"] > 0.9


def test_a_file_that_cannot_be_read_counts_as_missed(corpus):
    result = report(corpus, "--classifier", "oracle", "--part", "b", "--jobs", 1)
    assert result["fields"]["number"] == {"possible": 1, "precision": 0, "recall": 0, "f1": 0}


def test_trees_report_the_same_twice_with_szegedis_measure():
    arguments = ("--generated", 12, "--senders", 2, "--split", "random")
    first, second = (
        report(*arguments, "--classifier", "random-forest", "--set", "trees=3") for _ in range(2)
    )
    assert (first["training"], first["validation"], first["documents"]) == (9, 1, 2)
    assert first["fields"] == second["fields"]
    assert len(first["fragments"]) == 8 and first["fragments"]["other"]["f1"] > 0.9
    assert first["cloudscan8"] > 0 and first["model_bytes"] > 0


def test_the_report_for_people_has_a_row_for_each_field():
    lines = experiment("--generated", 2, "--classifier", "oracle").splitlines()
    assert lines[0].split() == ["fields", "wanted", "precision", "recall", "F1"]
    assert {*HEADER_FIELDS, "cloudscan8"} <= {line.split()[0] for line in lines if line}


def test_only_invoices_that_a_person_accepted_count(invoices, db):
    for index, each in enumerate(invoices[:3]):
        document = seed_extraction(Extraction(each.invoice, each.document), file=bytes([index]))
        Acceptance.objects.create(
            document=document, values=each.invoice.to_json(), automatic=index == 0
        )
    result = report("--accepted", "--classifier", "oracle")
    assert result["documents"] == 2
    assert result["fields"]["number"]["f1"] == 1


def test_labels_say_what_is_absent_optional_or_not_scored():
    key = key_of({"number": "?", "total": ["5.00", None], "lines": [["Bolt", None, "?", "5.00"]]})
    assert "number" not in key.fields
    assert (key.fields["total"], key.fields["iban"]) == (("5.00", None), (None,))
    assert key.lists["lines"] == (
        {"description": ("Bolt",), "quantity": (None,), "amount": ("5.00",)},
    )


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("{", "Line 1 of .* is not valid"),
        ('{"file": "a.pdf"}', "has no 'labels'"),
        ('{"file": "b.pdf", "labels": {}}', "there is no file"),
        ('{"file": "a.pdf", "labels": {"total": "1,50"}}', '"1,50" is no label for total'),
        ("", "no invoices"),
    ],
)
def test_a_bad_corpus_is_refused_with_the_cause(tmp_path, line, message):
    write_corpus(tmp_path, [({"file": "a.pdf"}, b"")])
    (tmp_path / "labels.jsonl").write_text(line)
    with pytest.raises(CommandError, match=message):
        experiment(tmp_path, "--classifier", "oracle")


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["nowhere", "--classifier", "lstm"], "Cannot read nowhere/labels.jsonl"),
        (["nowhere", "--classifier", "lstm", "--set", "trees=3"], "no setting 'trees'"),
        (["--generated", 2, "--classifier", "logistic"], "at least 3 senders"),
        (["--generated", 9, "--classifier", "oracle", "--text-only"], "need a corpus folder"),
        (["nowhere", "--classifier", "oracle", "--senders", 3], "needs --generated"),
    ],
)
def test_a_bad_request_is_refused_with_the_cause(arguments, message):
    with pytest.raises(CommandError, match=message):
        experiment(*arguments)
