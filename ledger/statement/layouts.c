#include "ledger/statement/layouts.h"

#define STRIPE_TYPES .fee_types = "tax networkcost contribution", .transfer_types = "payout* topup*"

const struct layout LAYOUTS[] = {
    {
        "Stripe balance report",
        "reportingcategory gross net",
        {
            [COLUMN_REFERENCE] = "sourceid paymentintentid chargeid refundid disputeid "
                                 "balancetransactionid payoutid",
            [COLUMN_AMOUNT] = "gross",
            [COLUMN_FEE] = "fee",
            [COLUMN_TYPE] = "reportingcategory",
            [COLUMN_DATE] =
                "createdutc created effectiveatutc effectiveat availableonutc availableon",
            [COLUMN_STATUS] = "",
        },
        STRIPE_TYPES,
    },
    {
        "Stripe balance history",
        "id type source amount fee net",
        /* "Pending" here is money in the balance that cannot be paid out yet. */
        {[COLUMN_REFERENCE] = "source id", [COLUMN_FEE] = "fee"},
        .settled_statuses = "pending",
        STRIPE_TYPES,
    },
    {
        "Stripe payments",
        "id amount amountrefunded created*",
        {
            [COLUMN_REFERENCE] = "id paymentintentid",
            [COLUMN_CONVERTED] = "convertedamount",
            [COLUMN_NET_CURRENCY] = "convertedcurrency",
            [COLUMN_FEE] = "fee taxesonfee",
            [COLUMN_REFUNDED] = "convertedamountrefunded amountrefunded",
            [COLUMN_REFUND_DATE] = "refundeddate",
            [COLUMN_DISPUTED] = "disputedamount",
        },
        .settled_statuses = RETURNED_STATUSES,
    },
    {
        "PayPal activity",
        "time timezone currency gross net transactionid",
        {
            [COLUMN_REFERENCE] = "transactionid invoicenumber invoiceid customnumber",
            [COLUMN_FEE] = "fee",
            [COLUMN_TYPE] = "type description",
        },
        .transfer_types = "generalwithdrawal* userinitiatedwithdrawal withdrawfunds* autosweep "
                          "bankdeposit* addfunds*",
        .memo_types = "shoppingcartitem generalauthorization authorization order",
        .settled_statuses = RETURNED_STATUSES,
    },
    {
        "PayPal activity in German",
        "datum brutto netto transaktionscode",
        {
            [COLUMN_REFERENCE] = "transaktionscode rechnungsnummer zollnummer",
            [COLUMN_FEE] = "gebuhr entgelt",
            [COLUMN_TYPE] = "typ beschreibung",
        },
        .transfer_types =
            "allgemeineabbuchung* *eingeleiteteabbuchung abbuchungauf* bankgutschrift*",
        .memo_types = "warenkorbartikel allgemeineautorisierung",
        .order = ORDER_DMY,
        .settled_statuses = RETURNED_STATUSES,
    },
    {
        "Adyen settlement details",
        "pspreference netdebit netcredit",
        {
            [COLUMN_REFERENCE] = "pspreference modificationreference merchantreference "
                                 "modificationmerchantreference",
            [COLUMN_FEE] = "commission markup schemefees interchange dccmarkup",
            [COLUMN_DATE] = "creationdate bookingdate",
            [COLUMN_DESCRIPTION] = "modificationreference",
        },
        .fee_types = "invoicededuction misccosts paymentcost",
        .transfer_types = "merchantpayout* merchantpayin*",
        .carry_types = "balancetransfer",
    },
    {
        "Mollie settlement",
        "id paymentmethod settlementamount settlementreference",
        {[COLUMN_REFERENCE] = "id",
         [COLUMN_NET] = "settlementamount",
         [COLUMN_NET_CURRENCY] = "settlementcurrency"},
        .fee_types = "withheldfees* invoice*",
        .settled_statuses = RETURNED_STATUSES,
    },
    {
        "Checkout.com settlement breakdown",
        "paymentid grossinholdingcurrency netinholdingcurrency",
        .titles =
            {
                [COLUMN_REFERENCE] = "paymentid reference",
                [COLUMN_AMOUNT] = "grossinholdingcurrency",
                [COLUMN_FEE] = "deductioninholdingcurrency",
                [COLUMN_NET] = "netinholdingcurrency",
                [COLUMN_CURRENCY] = "holdingcurrency",
            },
    },
    {
        "Square transactions",
        "totalcollected fees nettotal",
        .titles =
            {
                [COLUMN_REFERENCE] = "paymentid transactionid",
                [COLUMN_AMOUNT] = "totalcollected",
                [COLUMN_FEE] = "fees",
                [COLUMN_NET] = "nettotal",
            },
    },
    {
        "Wise statement",
        "transferwiseid amount runningbalance",
        {
            [COLUMN_REFERENCE] = "transferwiseid paymentreference",
            [COLUMN_AMOUNT] = "",
            [COLUMN_NET] = "amount",
            [COLUMN_DATE] = "datetime date",
        },
        .order = ORDER_DMY,
    },
    {0},
};

const struct layout ANY_LAYOUT = {
    .titles =
        {
            [COLUMN_REFERENCE] =
                "reference ref providerreference pspreference paymentreference "
                "transactionreference referenceid referencenumber referenceno refno referenz "
                "referencia riferimento referentie transactionid paymentid txnid txid "
                "transaktionsid id *reference *ref *id *code *number",
            [COLUMN_AMOUNT] =
                "gross grossamount amountgross amount transactionamount paymentamount betrag "
                "montant importe importo bedrag valor brutto bruto brut amt value",
            [COLUMN_DEBIT] =
                "debit debits debitamount grossdebit moneyout paidout out withdrawals soll debito",
            [COLUMN_CREDIT] =
                "credit credits creditamount grosscredit moneyin paidin in deposits haben credito",
            [COLUMN_NET] = "net netamount amountnet nettotal netto nettobetrag neto *netoffees "
                           "*afterfees *afterfee",
            [COLUMN_NET_DEBIT] = "netdebit",
            [COLUMN_NET_CREDIT] = "netcredit",
            [COLUMN_FEE] =
                "*fee *fees *feeamount *commission commissionamount charges markup interchange "
                "*gebuhr *gebuhren gebuehr entgelt frais comision commissione tarifa kosten",
            [COLUMN_BALANCE] = "balance runningbalance balanceafter accountbalance closingbalance "
                               "saldo solde guthaben kontostand",
            [COLUMN_TYPE] =
                "type transactiontype eventtype recordtype entrytype kind typ tipo art category",
            [COLUMN_DIRECTION] = "direction debitcredit creditdebit drcr crdr dc sollhaben "
                                 "balanceimpact auswirkungaufguthaben",
            [COLUMN_CURRENCY] =
                "currency currencycode grosscurrency transactioncurrency paymentcurrency "
                "currencyisocode ccy cur curr wahrung waehrung devise moneda moeda divisa valuta",
            [COLUMN_NET_CURRENCY] = "netcurrency",
            [COLUMN_FEE_CURRENCY] = "feecurrency",
            [COLUMN_DATE] =
                "date transactiondate bookingdate postingdate posted postedat createdutc created "
                "createdat createddate creationdate datetime timestamp datum buchungstag "
                "buchungsdatum fecha data processedon processedat datecompleted completeddate "
                "valuedate settlementdate day *date *datetime time",
            [COLUMN_TIME] = "time transactiontime uhrzeit heure hora",
            [COLUMN_ZONE] = "timezone zeitzone tz",
            [COLUMN_STATUS] =
                "status transactionstatus paymentstatus state result statut estado stato",
            [COLUMN_DESCRIPTION] =
                "description memo details narrative note beschreibung verwendungszweck",
        },
    .fee_types = "*fee *fees fee* commission *gebuhr *gebuhren",
    .transfer_types = "payout merchantpayout bankpayout banktransfer sweep *tobank *tobankaccount",
    .by_type = true,
};

/* Where there is one of these, other fee columns are its parts. */
const char TOTAL_FEE_TITLES[] = "totalfees totalfee feetotal feestotal";

/* "reversal", "transfer" and "adjustment" go either way, and are in neither list. */
const char IN_TYPES[] = "deposit credit cr c in charge payment sale capture settled payin topup "
                        "chargebackreversal chargebackreversed disputereversal disputewon "
                        "depositsucceeded einzahlung gutschrift haben h depot deposito";
const char OUT_TYPES[] = "withdrawal debit dr d out payout chargeback dispute refund refunded *fee "
                         "*fees withdrawalpaid auszahlung ruckbuchung soll s retrait retiro";

const char SETTLED_STATUSES[] =
    "completed complete paid paidout settled succeeded success successful captured available "
    "booked posted cleared processed confirmed done ok abgeschlossen gebucht bezahlt";
/* The money came, and some went back. Only a known layout is sure to list the way back too. */
const char RETURNED_STATUSES[] =
    "refunded partiallyrefunded partialrefund reversed chargedback chargeback disputed "
    "zuruckgezahlt teilweisezuruckgezahlt erstattet teilweiseerstattet";
/* A running balance can show that these have moved money all the same. */
const char PENDING_STATUSES[] = "pending* processing held onhold unclaimed ausstehend offen";
const char FAILED_STATUSES[] =
    "denied *failed failure *declined *rejected refused canceled cancelled voided void *expired "
    "open unpaid authorized authorised uncaptured incomplete blocked reverted removed requires* "
    "error abgelehnt storniert fehlgeschlagen abgebrochen abgelaufen entfernt";

const char TOTAL_LABELS[] =
    "total totals subtotal subtotals grandtotal sum summe gesamt gesamtsumme zwischensumme totale "
    "totaal totaux suma balance saldo solde count rowcount recordcount numberof*";
/* "Total fees" may be a charge, so these need more evidence. */
const char TOTAL_STARTS[] = "total* subtotal* grandtotal* sum* gesamt*";
const char OPENING_LABELS[] = "openingbalance* startingbalance* beginningbalance* previousbalance* "
                              "balancebroughtforward anfangssaldo* anfangsguthaben*";
const char CLOSING_LABELS[] = "closingbalance* endingbalance* finalbalance* balancecarriedforward "
                              "endsaldo* schlusssaldo* endguthaben*";
