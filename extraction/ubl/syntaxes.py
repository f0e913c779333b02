"""Where UBL and CII keep each value: XPath without namespaces, the preferred place first."""

from collections.abc import Mapping
from dataclasses import dataclass

Paths = Mapping[str, list[str]]


@dataclass(frozen=True)
class Syntax:
    fields: Paths
    # For each list, where its rows are and, within a row, its columns.
    lists: Mapping[str, tuple[str, Paths]]
    # Each account that the seller offers, and within it the number and the bank.
    accounts: tuple[str, Paths]
    attachments: str


def _party(role: str, at: str, paths: Paths) -> Paths:
    return {f"{role}_{name}": [f"{at}/{path}" for path in each] for name, each in paths.items()}


_UBL_PARTY = {
    "name": ["PartyLegalEntity/RegistrationName", "PartyName/Name"],
    "tax_id": ["PartyTaxScheme[TaxScheme/ID='VAT']/CompanyID", "PartyTaxScheme/CompanyID"],
    "register_id": ["PartyLegalEntity/CompanyID"],
    "street": ["PostalAddress/StreetName", "PostalAddress/AddressLine/Line"],
    "postcode": ["PostalAddress/PostalZone"],
    "city": ["PostalAddress/CityName"],
    "country": ["PostalAddress/Country/IdentificationCode"],
}

UBL = Syntax(
    fields={
        "document_type": ["InvoiceTypeCode"],
        "number": ["ID"],
        "issue_date": ["IssueDate"],
        "due_date": ["DueDate", "PaymentMeans/PaymentDueDate", "PaymentTerms/PaymentDueDate"],
        "delivery_date": ["Delivery/ActualDeliveryDate"],
        # Peppol fills in "NA" where there is only a sales order.
        "order_id": ["OrderReference/ID[. != 'NA']"],
        "currency": ["DocumentCurrencyCode", "LegalMonetaryTotal/PayableAmount/@currencyID"],
        "customer_number": [
            "AccountingCustomerParty/SupplierAssignedAccountID",
            "AccountingCustomerParty/Party/PartyIdentification/ID[not(@schemeID)]",
        ],
        "original_invoice": ["BillingReference/InvoiceDocumentReference/ID"],
        "net_total": ["LegalMonetaryTotal/TaxExclusiveAmount"],
        # The tax may be stated again in the currency of the seller's books.
        "tax_total": ["TaxTotal/TaxAmount[@currencyID=$currency]", "TaxTotal/TaxAmount"],
        "total": ["LegalMonetaryTotal/TaxInclusiveAmount", "LegalMonetaryTotal/PayableAmount"],
        "prepaid": ["LegalMonetaryTotal/PrepaidAmount[. != 0]"],
        "rounding": ["LegalMonetaryTotal/PayableRoundingAmount[. != 0]"],
        "amount_due": ["LegalMonetaryTotal/PayableAmount"],
        "payment_method": ["PaymentMeans/PaymentMeansCode"],
        "payment_reference": ["PaymentMeans/PaymentID"],
        "payment_terms": ["PaymentTerms/Note"],
        **_party("seller", "AccountingSupplierParty/Party", _UBL_PARTY),
        **_party("buyer", "AccountingCustomerParty/Party", _UBL_PARTY),
    },
    lists={
        "lines": (
            "InvoiceLine | CreditNoteLine",
            {
                "code": ["Item/SellersItemIdentification/ID"],
                "description": ["Item/Name", "Item/Description"],
                "quantity": ["InvoicedQuantity", "CreditedQuantity"],
                "unit": ["Item/AdditionalItemProperty[Name='Unit']/Value", "*/@unitCode"],
                "unit_price": ["Price/PriceAmount"],
                "priced_quantity": ["Price/BaseQuantity"],
                "tax_percent": ["Item/ClassifiedTaxCategory/Percent"],
                "amount": ["LineExtensionAmount"],
            },
        ),
        "taxes": (
            "TaxTotal[not(TaxAmount/@currencyID != $currency)]/TaxSubtotal",
            {
                "category": ["TaxCategory/ID"],
                "rate": ["TaxCategory/Percent", "Percent"],
                "base": ["TaxableAmount"],
                "amount": ["TaxAmount"],
            },
        ),
        "charges": (
            "AllowanceCharge",
            {
                "is_charge": ["ChargeIndicator"],
                "description": ["AllowanceChargeReason"],
                "amount": ["Amount"],
            },
        ),
    },
    accounts=(
        "PaymentMeans/PayeeFinancialAccount",
        {
            "bank_account": ["ID"],
            "bic": [
                "FinancialInstitutionBranch/FinancialInstitution/ID",
                "FinancialInstitutionBranch/ID",
            ],
        },
    ),
    attachments="AdditionalDocumentReference/Attachment/EmbeddedDocumentBinaryObject",
)

_TRADE = "SupplyChainTradeTransaction"
_AGREEMENT = f"{_TRADE}/ApplicableHeaderTradeAgreement"
_DELIVERY = f"{_TRADE}/ApplicableHeaderTradeDelivery"
_SETTLEMENT = f"{_TRADE}/ApplicableHeaderTradeSettlement"
_SUMS = f"{_SETTLEMENT}/SpecifiedTradeSettlementHeaderMonetarySummation"
_PRICE = "SpecifiedLineTradeAgreement/NetPriceProductTradePrice"

_CII_PARTY = {
    "name": ["Name"],
    "tax_id": ["SpecifiedTaxRegistration/ID[@schemeID='VA']", "SpecifiedTaxRegistration/ID"],
    "register_id": ["SpecifiedLegalOrganization/ID"],
    "street": ["PostalTradeAddress/LineOne"],
    "postcode": ["PostalTradeAddress/PostcodeCode"],
    "city": ["PostalTradeAddress/CityName"],
    "country": ["PostalTradeAddress/CountryID"],
}

CII = Syntax(
    fields={
        "document_type": ["ExchangedDocument/TypeCode"],
        "number": ["ExchangedDocument/ID"],
        "issue_date": ["ExchangedDocument/IssueDateTime/*"],
        "due_date": [f"{_SETTLEMENT}/SpecifiedTradePaymentTerms/DueDateDateTime/*"],
        "delivery_date": [f"{_DELIVERY}/ActualDeliverySupplyChainEvent/OccurrenceDateTime/*"],
        "order_id": [
            f"{_AGREEMENT}/BuyerOrderReferencedDocument/IssuerAssignedID",
            f"{_AGREEMENT}/BuyerOrderReferencedDocument/ID",
        ],
        "currency": [f"{_SETTLEMENT}/InvoiceCurrencyCode"],
        "customer_number": [f"{_AGREEMENT}/BuyerTradeParty/ID"],
        "original_invoice": [f"{_SETTLEMENT}/InvoiceReferencedDocument/IssuerAssignedID"],
        "net_total": [f"{_SUMS}/TaxBasisTotalAmount"],
        "tax_total": [f"{_SUMS}/TaxTotalAmount[not(@currencyID != $currency)]"],
        "total": [f"{_SUMS}/GrandTotalAmount"],
        "prepaid": [f"{_SUMS}/TotalPrepaidAmount[. != 0]"],
        "rounding": [f"{_SUMS}/RoundingAmount[. != 0]"],
        "amount_due": [f"{_SUMS}/DuePayableAmount"],
        "payment_method": [f"{_SETTLEMENT}/SpecifiedTradeSettlementPaymentMeans/TypeCode"],
        "payment_reference": [f"{_SETTLEMENT}/PaymentReference"],
        "payment_terms": [f"{_SETTLEMENT}/SpecifiedTradePaymentTerms/Description"],
        **_party("seller", f"{_AGREEMENT}/SellerTradeParty", _CII_PARTY),
        **_party("buyer", f"{_AGREEMENT}/BuyerTradeParty", _CII_PARTY),
    },
    lists={
        "lines": (
            # The extended profile has group and information rows, which are not billed.
            f"{_TRADE}/IncludedSupplyChainTradeLineItem"
            "[not(*/LineStatusReasonCode[. = 'GROUP' or . = 'INFORMATION'])]",
            {
                "code": ["SpecifiedTradeProduct/SellerAssignedID"],
                "description": ["SpecifiedTradeProduct/Name"],
                "quantity": ["SpecifiedLineTradeDelivery/BilledQuantity"],
                "unit": ["SpecifiedLineTradeDelivery/BilledQuantity/@unitCode"],
                "unit_price": [f"{_PRICE}/ChargeAmount"],
                "priced_quantity": [f"{_PRICE}/BasisQuantity"],
                "tax_percent": ["*/ApplicableTradeTax/RateApplicablePercent"],
                "amount": ["SpecifiedLineTradeSettlement/*/LineTotalAmount"],
            },
        ),
        "taxes": (
            f"{_SETTLEMENT}/ApplicableTradeTax",
            {
                "category": ["CategoryCode"],
                "rate": ["RateApplicablePercent"],
                "base": ["BasisAmount"],
                "amount": ["CalculatedAmount"],
            },
        ),
        "charges": (
            f"{_SETTLEMENT}/SpecifiedTradeAllowanceCharge"
            f" | {_SETTLEMENT}/SpecifiedLogisticsServiceCharge",
            {
                "is_charge": ["ChargeIndicator/*"],
                "description": ["Reason", "Description"],
                "amount": ["ActualAmount", "AppliedAmount"],
            },
        ),
    },
    accounts=(
        f"{_SETTLEMENT}/SpecifiedTradeSettlementPaymentMeans",
        {
            "bank_account": [
                "PayeePartyCreditorFinancialAccount/IBANID",
                "PayeePartyCreditorFinancialAccount/ProprietaryID",
            ],
            "bic": ["PayeeSpecifiedCreditorFinancialInstitution/BICID"],
        },
    ),
    attachments=f"{_AGREEMENT}/AdditionalReferencedDocument/AttachmentBinaryObject",
)

# ZUGFeRD 1 is an earlier CII. These are its names for the elements that were renamed.
CII_RENAMED = {
    "HeaderExchangedDocument": "ExchangedDocument",
    "SpecifiedSupplyChainTradeTransaction": _TRADE,
    "ApplicableSupplyChainTradeAgreement": "ApplicableHeaderTradeAgreement",
    "ApplicableSupplyChainTradeDelivery": "ApplicableHeaderTradeDelivery",
    "ApplicableSupplyChainTradeSettlement": "ApplicableHeaderTradeSettlement",
    "SpecifiedSupplyChainTradeAgreement": "SpecifiedLineTradeAgreement",
    "SpecifiedSupplyChainTradeDelivery": "SpecifiedLineTradeDelivery",
    "SpecifiedSupplyChainTradeSettlement": "SpecifiedLineTradeSettlement",
    "SpecifiedTradeSettlementMonetarySummation": "SpecifiedTradeSettlementHeaderMonetarySummation",
    "ApplicablePercent": "RateApplicablePercent",
}
