import base64
from decimal import Decimal
from pathlib import Path

import pytest
from lxml import etree

from extraction.errors import UnreadableError
from extraction.ubl import attached_pdf, from_xml, read_e_invoice, to_ubl
from tests.extraction.records import plain
from tests.extraction.ubl.examples import example, line
from tests.support.ubl import assert_valid_ubl, texts

OFFICIAL = sorted(Path(__file__).parents[4].glob("shared/e-invoices/*.[xX][mM][lL]"))
UBL = to_ubl(example(lines=[line("100.00", quantity="24", unit_price="4.1667")])).decode()
CII = """<?xml version="1.0" encoding="UTF-8"?>
<r:CrossIndustryInvoice xmlns:r="urn:un:unece:uncefact:data:standard:CrossIndustryInvoice:100"
  xmlns="urn:un:unece:uncefact:data:standard:ReusableAggregateBusinessInformationEntity:100">
<r:ExchangedDocument><ID>007</ID><TypeCode>380</TypeCode>
  <IssueDateTime><DateTimeString format="102">20260314</DateTimeString></IssueDateTime>
</r:ExchangedDocument>
<r:SupplyChainTradeTransaction>
  <IncludedSupplyChainTradeLineItem>
    <SpecifiedTradeProduct><Name>Mehl</Name></SpecifiedTradeProduct>
    <SpecifiedLineTradeAgreement><NetPriceProductTradePrice>
      <ChargeAmount>55.0000</ChargeAmount><BasisQuantity>100</BasisQuantity>
    </NetPriceProductTradePrice></SpecifiedLineTradeAgreement>
    <SpecifiedLineTradeDelivery><BilledQuantity unitCode="KGM">200.000</BilledQuantity>
    </SpecifiedLineTradeDelivery>
    <SpecifiedLineTradeSettlement><SpecifiedTradeSettlementLineMonetarySummation>
      <LineTotalAmount>110</LineTotalAmount>
    </SpecifiedTradeSettlementLineMonetarySummation></SpecifiedLineTradeSettlement>
  </IncludedSupplyChainTradeLineItem>
  <ApplicableHeaderTradeAgreement><SellerTradeParty><Name>Mühle Süd</Name>
    <SpecifiedTaxRegistration><ID schemeID="FC">12/345/67890</ID></SpecifiedTaxRegistration>
    <SpecifiedTaxRegistration><ID schemeID="VA">DE136695976</ID></SpecifiedTaxRegistration>
  </SellerTradeParty></ApplicableHeaderTradeAgreement>
  <ApplicableHeaderTradeSettlement><InvoiceCurrencyCode>EUR</InvoiceCurrencyCode>
    <SpecifiedTradeSettlementPaymentMeans><TypeCode>58</TypeCode>
      <PayeePartyCreditorFinancialAccount><IBANID>DE89370400440532013000</IBANID>
      </PayeePartyCreditorFinancialAccount></SpecifiedTradeSettlementPaymentMeans>
    <ApplicableTradeTax><CalculatedAmount>7</CalculatedAmount><BasisAmount>100</BasisAmount>
      <CategoryCode>S</CategoryCode><RateApplicablePercent>7.00</RateApplicablePercent>
    </ApplicableTradeTax>
    <SpecifiedTradeAllowanceCharge><ChargeIndicator><Indicator>false</Indicator></ChargeIndicator>
      <ActualAmount>10</ActualAmount><Reason>Rabatt</Reason></SpecifiedTradeAllowanceCharge>
    <SpecifiedTradeSettlementHeaderMonetarySummation>
      <TaxBasisTotalAmount>100</TaxBasisTotalAmount>
      <TaxTotalAmount currencyID="CHF">6.55</TaxTotalAmount>
      <TaxTotalAmount currencyID="EUR">7.0</TaxTotalAmount>
      <GrandTotalAmount>107.00</GrandTotalAmount>
    </SpecifiedTradeSettlementHeaderMonetarySummation>
  </ApplicableHeaderTradeSettlement>
</r:SupplyChainTradeTransaction></r:CrossIndustryInvoice>"""


def read(text):
    return read_e_invoice(text.encode())


def test_cii_is_read_exactly():
    invoice = read(CII)

    assert plain(invoice.fields) == {
        "document_type": "invoice",
        "number": "007",
        "issue_date": "2026-03-14",
        "currency": "EUR",
        "net_total": "100.00",
        "tax_total": "7.00",
        "tax_percent": "7",
        "total": "107.00",
        "payment_method": "transfer",
        "iban": "DE89370400440532013000",
        "seller_name": "Mühle Süd",
        "seller_tax_id": "DE136695976",
    }
    assert plain(invoice.lines[0]) == {
        "description": "Mehl",
        "quantity": "200",
        "unit": "KGM",
        "unit_price": "0.55",
        "amount": "110.00",
    }
    assert plain(invoice.charges[0]) == {"description": "Rabatt", "amount": "-10.00"}
    assert invoice.confident


def test_zugferd_1_reads_like_its_successor():
    older = CII
    for new, old in [
        ("un:unece:uncefact:data:standard:Cross", "ferd:Cross"),
        ("Invoice:100", "Document:invoice:1p0"),
        ("r:CrossIndustryInvoice", "r:CrossIndustryDocument"),
        ("r:Exchanged", "r:HeaderExchanged"),
        ("r:SupplyChain", "r:SpecifiedSupplyChain"),
        ("HeaderTrade", "SupplyChainTrade"),
        ("SpecifiedLineTrade", "SpecifiedSupplyChainTrade"),
        ("HeaderMonetary", "Monetary"),
        ("LineMonetary", "Monetary"),
        ("RateApplicable", "Applicable"),
    ]:  # fmt: skip
        older = older.replace(new, old)

    assert read(older) == read(CII)


@pytest.mark.parametrize(
    "saved",
    [
        UBL.encode("utf-8-sig"),
        UBL.replace("UTF-8", "UTF-16").encode("utf-16"),
        UBL.replace("UTF-8", "ISO-8859-1").encode("latin-1"),
        ("\n" + UBL).replace("\n", "\r\n").encode(),
        UBL.replace("cbc", "b").encode(),
        UBL.replace(">2026-0042<", ">\n  2026<!-- year -->-<![CDATA[0042]]>\n<").encode(),
        UBL.replace("2026-03-14", "2026-03-14+01:00").replace(">120.00<", ">+120.0<").encode(),
        f"<StandardBusinessDocument><Header/>{UBL.partition('?>')[2]}</StandardBusinessDocument>".encode(),
    ],
    ids=["bom", "utf-16", "latin-1", "crlf", "prefix", "comment", "spelling", "envelope"],
)
def test_the_way_that_a_file_is_saved_changes_nothing(saved):
    assert from_xml(saved) == read(UBL)


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (b"", "damaged"),
        (b"%PDF-1.7", "damaged"),
        (UBL.encode()[:-40], "damaged"),
        (b"<Order/>", "root element is Order"),
        (b"<Invoice><ID>1</ID></Invoice>", "not a UBL or CII invoice"),
    ],
    ids=["empty", "pdf", "cut short", "order", "another invoice format"],
)
def test_anything_else_is_no_invoice(data, cause):
    assert from_xml(data) is None
    assert attached_pdf(data) is None
    with pytest.raises(UnreadableError, match=cause):
        read_e_invoice(data)


def test_entities_are_refused_and_never_fetched(tmp_path):
    private = tmp_path / "private.txt"
    private.write_text("private")
    nested = "".join(f'<!ENTITY e{n + 1} "{f"&e{n};" * 10}">' for n in range(9))

    for declared in (f'<!ENTITY e9 SYSTEM "{private.as_uri()}">', f'<!ENTITY e0 "ha">{nested}'):
        text = UBL.replace("?>", f"?><!DOCTYPE Invoice [{declared}]>").replace("2026-0042", "&e9;")
        with pytest.raises(UnreadableError, match="entit"):
            read(text)


@pytest.mark.parametrize(
    ("good", "bad", "name"),
    [
        ("120.00", "120,00", "total"),
        ("120.00", "NaN", "total"),
        ("120.00", "1e999999", "total"),
        ("2026-03-14", "2026-02-30", "issue_date"),
        (">EUR<", ">€<", "currency"),
    ],
)
def test_a_value_that_breaks_the_syntax_is_flagged_and_not_guessed(good, bad, name):
    invoice = read(UBL.replace(good, bad))

    assert name not in invoice.fields
    assert bad.strip("<>") in invoice.flags[0].message
    assert not invoice.confident


def test_a_credit_note_may_be_told_by_its_code_alone():
    assert read(CII.replace(">380<", ">381<")).is_credit_note
    assert read(UBL.replace(">380<", ">381<")).is_credit_note


def test_a_negative_credit_note_is_money_owed_and_is_flagged():
    invoice = read(CII.replace(">380<", ">381<").replace(">107.00<", ">-107.00<"))

    assert (invoice.is_credit_note, invoice.text("total")) == (False, "107.00")
    assert [flag.code for flag in invoice.flags] == ["xml_negative_credit"]


def test_the_attached_pdf_is_found_by_its_content():
    pdf = b"%PDF-1.4 " + bytes(8_000_000)
    attachments = "".join(
        "<cac:AdditionalDocumentReference><cac:Attachment><cbc:EmbeddedDocumentBinaryObject>"
        f"{text}</cbc:EmbeddedDocumentBinaryObject></cac:Attachment></cac:AdditionalDocumentReference>"
        for text in ("é", "Y3N2", base64.encodebytes(pdf).decode())
    )

    assert attached_pdf(UBL.replace("</Invoice>", f"{attachments}</Invoice>").encode()) == pdf
    assert attached_pdf(UBL.encode()) is None


@pytest.mark.parametrize("path", OFFICIAL, ids=lambda path: path.name)
def test_the_official_examples_go_out_as_they_came_in(path):
    came_in = read_e_invoice(path.read_bytes())
    assert came_in.confident
    assert_says_the_same(to_ubl(came_in), path.read_bytes())


def assert_says_the_same(xml, original):
    came_in, went_out = read_e_invoice(original), read_e_invoice(xml)
    assert_valid_ubl(xml)
    for name in came_in.fields:
        if name == "number" or name.startswith(("seller", "buyer")):
            assert went_out.text(name) == came_in.text(name)
    for name in ("lines", "taxes"):
        for before, after in zip(getattr(came_in, name), getattr(went_out, name), strict=True):
            assert plain(before).items() - plain(after).items() <= {("rate", "0")}
    assert owed(xml) == owed(original)


def owed(xml):
    """Worked out apart from the reader."""
    root = etree.fromstring(xml)
    [payable] = root.iter("{*}PayableAmount", "{*}DuePayableAmount")
    is_credit = root.tag.endswith("CreditNote") or texts(xml, "ExchangedDocument/TypeCode") == [
        "381"
    ]
    return -Decimal(payable.text) if is_credit else Decimal(payable.text)
