/* The audit's checks that tie the books to the matches. Each is a SQL file of this folder. */
#pragma once

#include "ledger/audit/audit.h"

struct audit_checks audit_match_checks(void);

/* Those in chain/, which find what the chain leaves out. */
struct audit_checks audit_chain_checks(void);
