/* What each kind of request does at an open table, once its turn has come. */
#pragma once

#include "lobby/host/inbox.h"

void answer_letter(struct table *table, const struct letter *letter);
void answer_refuse(struct table *table, const struct request *request, enum refusal refusal);
