/* What the routes do. Each is defined in the *_routes.c file of its subject. */
#pragma once

#include "api/exchange.h"

void get_health(struct exchange *exchange);
void get_readiness(struct exchange *exchange);
void get_openapi(struct exchange *exchange);

void post_sandbox_sign_in(struct exchange *exchange);
void get_me(struct exchange *exchange);

void get_wallet(struct exchange *exchange);
void get_statement(struct exchange *exchange);

void get_eligibility(struct exchange *exchange);
void post_lobby(struct exchange *exchange);
void post_join(struct exchange *exchange);
void post_leave(struct exchange *exchange);

void get_lobbies(struct exchange *exchange);
void get_history(struct exchange *exchange);
void get_match(struct exchange *exchange);
void get_match_ledger(struct exchange *exchange);
