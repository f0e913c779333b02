import json
from io import StringIO
from itertools import islice

import pytest
import torch
from django.core.management import CommandError, call_command

from extraction.classifiers.transformer import LayoutTransformer, Size
from extraction.reading import read
from training.examples import echoed, generated_examples
from training.fitting import fit, loss
from training.generator import generate
from training.generator.locales import countries


def test_a_seed_always_gives_the_same_invoice():
    assert generate(7).document == generate(7).document != generate(8).document


def test_a_sender_keeps_its_name_but_not_its_numbers():
    first, second = (generate(seed, sender=3).invoice for seed in (1, 2))
    assert first.text("seller_name") == second.text("seller_name") is not None
    assert first.text("number") != second.text("number")


def test_all_languages_have_the_same_keys():
    languages = {country.language for country in countries()}
    assert len(languages) == 17
    keys = {(*sorted(e.captions), *sorted(e.values), *sorted(e.sentences)) for e in languages}
    assert len(keys) == 1


@pytest.mark.parametrize("country", countries(), ids=lambda c: f"{c.language.code}-{c.code}")
def test_every_country_gives_invoices_that_add_up(country):
    invoices = [generate(seed, country=country).invoice for seed in range(12)]
    priced = [each for each in invoices if each.amount("total")]
    assert len(priced) >= 10
    for each in priced:
        net, tax = each.amount("net_total"), each.amount("tax_total") or 0
        # Cash rounding is not always printed.
        assert abs(net + tax - each.amount("total")) <= 5


def test_rendered_invoices_can_be_read_back(tmp_path):
    call_command("generate_invoices", tmp_path, count=1, seed=4, country="cz", stdout=StringIO())
    words = {word.text for page in read(tmp_path / "cz-4.pdf").pages for word in page.words}
    truth = json.loads((tmp_path / "cz-4.json").read_text())
    assert set(truth["fields"]["seller_name"]["value"].split()) <= {w.strip(",") for w in words}


def test_an_unknown_country_is_refused_with_the_choices(tmp_path):
    with pytest.raises(CommandError, match="AT, AU"):
        call_command("generate_invoices", tmp_path, country="XX")


def test_each_invoice_is_echoed_once():
    assert list(echoed(iter("abcd"), delay=2)) == list("abcadb")


def test_fitting_lowers_the_loss_on_unseen_invoices_and_the_weights_can_be_saved(tmp_path):
    torch.manual_seed(0)
    torch.set_num_threads(1)
    model = LayoutTransformer(Size(embedding=16, token=32, cell=32, layers=1))
    unseen = [each for invoice in islice(generated_examples(900), 5) for each in invoice]
    before = loss(model, unseen).item()
    fit(model, generated_examples(0), 150, lambda done, loss: None, pace=20)
    model.save(tmp_path / "weights.safetensors")
    assert loss(LayoutTransformer.load(tmp_path / "weights.safetensors"), unseen) < 0.9 * before
