/* What `barricade ledger audit` prints after its findings. */
#pragma once

#include "ledger/audit/audit.h"
#include "lobby/audit/walk.h"

void audit_summary_print(const struct audit_totals *totals, const struct walk *walk);
