#include "ledger/reconcile/statement/direction.h"

#include <stdio.h>
#include <string.h>

#include "ledger/reconcile/statement/cell_text.h"

/* "reversal", "transfer" and "adjustment" go either way, and are in neither list. */
static const char IN[] = "deposit credit cr c in charge payment sale capture settled payin topup "
                         "chargebackreversal chargebackreversed disputereversal disputewon "
                         "depositsucceeded einzahlung gutschrift haben h depot deposito";
static const char OUT[] = "withdrawal debit dr d out payout chargeback dispute refund refunded fee "
                          "withdrawalpaid auszahlung ruckbuchung soll s retrait retiro";

static bool is_listed(const char *list, const char *keyword)
{
    while (list != NULL && *list != '\0') {
        char word[TEXT_FOLDED_SIZE];
        char listed[TEXT_FOLDED_SIZE];
        size_t length = strcspn(list, ",");
        (void)snprintf(word, sizeof word, "%.*s", (int)length, list);
        text_keyword(listed, word);
        if (strcmp(listed, keyword) == 0) {
            return true;
        }
        list += length + (list[length] == ',');
    }
    return false;
}

int direction_of(const char *type, const char *in, const char *out)
{
    if (strcmp(type, "+") == 0 || strcmp(type, "-") == 0) {
        return *type == '+' ? 1 : -1;
    }
    char keyword[TEXT_FOLDED_SIZE];
    text_keyword(keyword, type);
    if (is_listed(in, keyword) || is_listed(out, keyword)) {
        return is_listed(in, keyword) - is_listed(out, keyword);
    }
    return (text_rank(IN, keyword) >= 0) - (text_rank(OUT, keyword) >= 0);
}
