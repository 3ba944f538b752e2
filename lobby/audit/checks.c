#include "lobby/audit/checks.h"

/* Written by barricade_embed. */
extern const char *const match_checks_names[];
extern const char *const match_checks_texts[];
extern const char *const chain_checks_names[];
extern const char *const chain_checks_texts[];

struct audit_checks audit_match_checks(void)
{
    return (struct audit_checks){match_checks_names, match_checks_texts};
}

struct audit_checks audit_chain_checks(void)
{
    return (struct audit_checks){chain_checks_names, chain_checks_texts};
}
