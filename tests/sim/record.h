/* Hands a finished match to the audit's replay, as the text that PostgreSQL would give it. */
#pragma once

#include "ledger/money/settlement.h"
#include "tests/sim/dossier.h"

/* `settlement` closed its pot, and has no transfers if the game was free. */
void record_audit(const struct dossier *dossier, const struct posting *settlement);
