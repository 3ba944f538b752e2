/* What each kind of request does at an open table, once its turn has come. */
#pragma once

#include "lobby/runtime/request_queue.h"

void answer_letter(struct table *table, const struct letter *letter);
void answer_refuse(struct table *table, const struct match_request *request, enum refusal refusal);

/* For a sender with no seat in `roster`, who may watch a public match once it has started. */
void answer_stranger(struct table *table, const struct letter *letter, const struct roster *roster);
