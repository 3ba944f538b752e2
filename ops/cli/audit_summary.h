/* What `barricade ledger audit` prints after its findings. */
#pragma once

#include "ledger/audit/audit.h"
#include "lobby/audit/match_audit.h"

void audit_summary_print(const struct audit_totals *totals, const struct chain_verify *walk);
