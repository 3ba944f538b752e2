/* Made-up rows in the shape of providers' exports. */
#include "tests/unit/statement/trace.h"

#define EXPORT(name, expected) \
    expect_file("unit/statement/providers/" name ".csv", OPTIONS(NULL), expected)

static void stripe(void **state)
{
    (void)state;
    EXPORT("stripe-itemized",
           "ch_x1 4500 EUR 2025-03-03 10:00:00Z;po_x2 -500 EUR 2025-03-04 10:00:00Z transfer;");
    EXPORT("month",
           "ch_A1 10000/320 USD 2026-11-30 13:36:07Z;ch_B1 5000/175 USD 2026-11-30 13:36:07Z;"
           "ch_C1 20000/610 USD 2026-11-30 13:36:07Z;ch_B2 2500/103 USD 2026-11-30 13:36:07Z;"
           "tr_W1 -6000/25 USD 2026-11-30 13:37:42Z;dp_C1 -20000/1500 USD 2026-11-30 13:37:42Z;"
           "ch_kid 3000/117 USD 2026-11-30 13:37:42Z;ch_remy 3000/117 USD 2026-11-30 13:37:42Z;"
           "ch_nobody 3000/117 USD 2026-11-30 13:37:42Z;ch_susp 3000/117 USD 2026-11-30 13:37:42Z;"
           "ch_cyd 3000/117 USD 2026-11-30 13:37:42Z;re_1 -2500 USD 2026-11-30 13:37:43Z;"
           "po_1 -1000 USD 2026-11-30 14:00:00Z transfer;po_2 -10000 USD 2026-11-30 15:00:00Z "
           "transfer;"
           "ch_late 4000/146 USD 2026-11-30 23:59:58Z;");
    EXPECT("automatic_payout_id,automatic_payout_effective_at,balance_transaction_id,created,"
           "currency,gross,fee,net,reporting_category,source_id\n"
           "po_1,2026-03-05 00:00:00,txn_1,2026-03-01 10:00:00,eur,20,0.5,19.5,charge,ch_1\n"
           "po_1,2026-03-05 00:00:00,txn_2,2026-03-02 10:00:00,eur,-1,0.2,-1.2,fee,\n",
           "ch_1 2000/50 EUR 2026-03-01 10:00:00; -100/20 EUR 2026-03-02 10:00:00 fee;", 0);
    EXPECT("id,Type,Source,Amount,Fee,Net,Currency,Created (UTC),Available On (UTC),Status\n"
           "txn_1,charge,ch_1,\"20,00\",\"0,50\",\"19,50\",eur,2026-03-01 10:00,2026-03-08 "
           "00:00,pending\n"
           "txn_2,stripe_fee,,\"-1,00\",\"0,00\",\"-1,00\",eur,2026-03-02 10:00,2026-03-02 "
           "10:00,available\n",
           "ch_1 2000/50 EUR 2026-03-01 10:00:00Z; -100 EUR 2026-03-02 10:00:00Z fee;", 0);
#define PAYMENTS                                                                               \
    "id,Created date (UTC),Amount,Amount Refunded,Currency,Converted Amount,Converted Amount " \
    "Refunded,Converted Currency,Fee,Taxes On Fee,Refunded date (UTC),Status,Disputed Amount\n"
    EXPECT(PAYMENTS "ch_1,2026-03-01 10:00:00,11.00,5.50,usd,10.00,5.00,eur,0.50,0.10,2026-03-03 "
                    "09:00:00,Refunded,\n"
                    "ch_2,2026-03-02 10:00:00,7.00,0.00,eur,,,,0.00,0.00,,Failed,\n",
           "ch_1 1000/60 EUR 2026-03-01 10:00:00Z;ch_1 -500 EUR 2026-03-03 09:00:00Z;ch_2 700 EUR "
           "2026-03-02 10:00:00Z (Failed);",
           0);
    EXPECT(PAYMENTS "ch_1,2026-03-01 10:00:00,7,0,eur,7,0,eur,0.5,0,,Paid,7\n",
           "! line 2: the payment is disputed", 0);
}

static void paypal(void **state)
{
    (void)state;
    EXPORT("paypal-de", "7DE00000AA0000001 120050 EUR 2025-03-14 09:00:00Z;7DE00000AA0000002 2000 "
                        "EUR 2025-03-15 10:00:00Z;");
    EXPORT("paypal-denied",
           "7AA00000AA0000001 3000 USD 2025-03-14 17:00:00Z;7AA00000AA0000002 50000 USD 2025-03-15 "
           "18:00:00Z (Denied);7AA00000AA0000003 -1000 USD 2025-03-16 19:00:00Z;");
#define ACTIVITY                                                                            \
    "Date,Time,TimeZone,Type,Status,Currency,Gross,Fee,Net,Transaction ID,Balance,Balance " \
    "Impact\n"
    EXPECT(
        ACTIVITY
        "13/03/2026,10:00:00,GMT,Website Payment,Completed,EUR,20.00,-1.00,19.00,A1,29.00,Credit\n"
        "13/03/2026,10:00:00,GMT,Shopping Cart Item,Completed,EUR,20.00,,,A1,,Memo\n"
        "14/03/2026,10:00:00,GMT,General Withdrawal,Pending,EUR,-25.00,0.00,-25.00,A2,4.00,Debit\n",
        "A1 2000/100 EUR 2026-03-13 10:00:00Z;A1 2000 EUR 2026-03-13 10:00:00Z (Memo);A2 -2500 EUR "
        "2026-03-14 10:00:00Z transfer;1000..400",
        0);
    EXPECT(ACTIVITY "01/03/2026,10:00:00,GMT,Website Payment,Completed,EUR,2,0,2,A1,2,Credit\n",
           "! give --date-order", 0);
    EXPECT(ACTIVITY "14/03/2026,10:00:00,GMT,General Withdrawal,Pending,EUR,-2,0,-2,A2,4,Debit\n",
           "A2 -200 EUR 2026-03-14 10:00:00Z transfer;600..400", 0);
    EXPECT("Datum,Uhrzeit,Zeitzone,Beschreibung,Währung,Brutto,Entgelt,Netto,Transaktionscode\n"
           "01.03.2026,10:00:00,CET,Allgemeine Abbuchung,EUR,\"-9,00\",\"-1,00\",\"-10,00\",A1\n",
           "A1 -900/100 EUR 2026-03-01 09:00:00Z transfer;", 0);
}

static void adyen(void **state)
{
    (void)state;
    EXPORT("adyen-chargeback", "8810000000000033 5000 USD 2025-03-03 09:00:00Z;8810000000000033 "
                               "-5000 USD 2025-03-18 08:00:00Z;");
    EXPORT(
        "adyen-payout",
        "8810000000000011 60000 USD 2025-03-03 09:00:00Z;8810000000000022 40000 USD 2025-03-04 "
        "10:00:00Z; -1250 USD 2025-03-05 01:00:00Z fee; -98750 USD 2025-03-05 01:00:00Z transfer;");
#define BATCH                                                                                   \
    "Psp Reference,Type,Modification Reference,Gross Currency,Gross Debit (GC),Gross Credit "   \
    "(GC),Net Currency,Net Debit (NC),Net Credit (NC),Commission (NC),Markup (NC),Scheme Fees " \
    "(NC),Interchange (NC)\n"
#define SETTLED \
    "P1,Settled,M1,JPY,,3158,EUR,,19.60,,0.10,.2,0.10\nP2,Chargeback,M2,EUR,5,,EUR,12.5,,7.5,,,\n"
#define READ "P1 2000/40 EUR;P2 -500/750 EUR;"
    EXPECT(BATCH ",Balancetransfer,,,,,EUR,3.00,\n" SETTLED ",Balancetransfer,,,,,EUR,4.10,\n",
           READ "-300..410", 0);
    EXPECT(BATCH SETTLED
           ",Balancetransfer,from previous batch,,,,EUR,,1\n,MerchantPayout,TX1,GBP,,,EUR,8.10,\n",
           READ " -810 EUR transfer;100..", 0);
    EXPECT(BATCH SETTLED ",Balancetransfer,,,,,EUR,7.10,\n", READ "..710", 0);
    EXPECT(BATCH SETTLED ",Balancetransfer,,,,,EUR,9.10,\n", "! line 4: the opening balance", 0);
    EXPECT(BATCH SETTLED ",InvoiceDeduction,,,,,EUR,1,\n,DepositCorrection,,,,,EUR,2,\n",
           READ " -100 EUR fee; -200 EUR;", 0);
}

static void others(void **state)
{
    (void)state;
    EXPORT("mollie-fee", "tr_made1 4000 EUR 2025-03-14 10:00:00;re_made2 -500 EUR 2025-03-15 "
                         "10:00:00; -58 EUR fee;");
    EXPECT("Type,Payment ID,Reference,Processed On,Holding Currency,Gross In Holding "
           "Currency,Deduction In Holding Currency,Net In Holding Currency,Scheme Fee In Holding "
           "Currency\n"
           "Charge,pay_1,o1,2026-03-01T10:00:00.000,EUR,30,-1.5,28.5,-0.6\nVoid,pay_2,o2,2026-03-"
           "01T11:00:00.000,EUR,0,-0.3,-0.3,-0.2\n",
           "pay_1 3000/150 EUR 2026-03-01 10:00:00;pay_2 -30 EUR 2026-03-01 11:00:00 fee;", 0);
    EXPECT("Date,Time,Time Zone,Gross Sales,Net Sales,Total Collected,Fees,Net Total,Transaction "
           "ID,Payment ID,Event Type\n"
           "2026-03-01,10:00:00,Eastern Time (US & "
           "Canada),$9.00,$9.00,$10.00,-$0.36,$9.64,T1,P1,Payment\n",
           "P1 1000/36 USD 2026-03-01 10:00:00;", "time-zone", "America/New_York");
    EXPECT("Transaction ID,Transaction Type,Transaction Status,Created Datetime,Created "
           "Timezone,Currency ISO Code,Amount Submitted For Settlement\n"
           "a1,sale,settled,03/13/2026 10:00:00,UTC,EUR,9.00\na2,credit,settled,03/13/2026 "
           "11:00:00,UTC,EUR,4.00\n",
           "a1 900 EUR 2026-03-13 10:00:00Z;a2 -400 EUR 2026-03-13 11:00:00Z;", 0);
    EXPECT("Order Code,Status,Payment Currency,Payment Amount,Settlement Currency,Commission,Net "
           "Amount\no1,SETTLED,USD,11.00,EUR,0.30,9.70\n",
           "o1 1000/30 EUR;", 0);
    EXPECT(
        "payments.id,gross_amount,gocardless_fees,app_fees,net_amount\nPM1,10.00,-0.30,0.00,9.70\n",
        "PM1 1000/30 EUR;", 0);
    EXPECT("TransferWise ID,Date,Amount,Currency,Description,Payment Reference,Running "
           "Balance,Total fees,Transaction Type\n"
           "TRANSFER-1,02-03-2026,-10.00,EUR,Sent money to Ann,w_1,9.00,1.00,DEBIT\n"
           "FEE-TRANSFER-1,02-03-2026,-1.00,EUR,Wise Charges for: TRANSFER-1,w_1,19.00,0,DEBIT\n",
           "TRANSFER-1 -1000 EUR 2026-03-02;FEE-TRANSFER-1 -100 EUR 2026-03-02 fee;2000..900", 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(stripe),
        cmocka_unit_test(paypal),
        cmocka_unit_test(adyen),
        cmocka_unit_test(others),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
