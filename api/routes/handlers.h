/* What the routes do. Each is defined in the *_routes.c file of its subject. */
#pragma once

#include "api/rest/exchange.h"

void get_health(struct exchange *exchange);
void get_readiness(struct exchange *exchange);
void get_openapi(struct exchange *exchange);
void get_info(struct exchange *exchange);

void post_sign_in(struct exchange *exchange);
void post_sandbox_sign_in(struct exchange *exchange);
void post_sign_out(struct exchange *exchange);

void get_me(struct exchange *exchange);
void get_account(struct exchange *exchange);
void get_activity(struct exchange *exchange);
void post_terms(struct exchange *exchange);
void get_budgets(struct exchange *exchange);
void post_budgets(struct exchange *exchange);
void post_cool_off(struct exchange *exchange);
void post_self_exclusion(struct exchange *exchange);
void post_close(struct exchange *exchange);
void get_blocks(struct exchange *exchange);
void post_block(struct exchange *exchange);
void post_unblock(struct exchange *exchange);

void get_wallet(struct exchange *exchange);
void get_statement(struct exchange *exchange);

void get_ranks(struct exchange *exchange);
void get_ratings(struct exchange *exchange);
void get_match_ratings(struct exchange *exchange);
void get_profile_by_name(struct exchange *exchange);
void get_profile(struct exchange *exchange);
void get_leaderboard(struct exchange *exchange);
void get_seasons(struct exchange *exchange);

void get_daily(struct exchange *exchange);
void post_daily_move(struct exchange *exchange);
void get_rush(struct exchange *exchange);
void post_rush(struct exchange *exchange);
void post_rush_move(struct exchange *exchange);
void post_rush_resignation(struct exchange *exchange);
void get_rush_scores(struct exchange *exchange);

void get_report(struct exchange *exchange);
void get_export(struct exchange *exchange);
void post_period(struct exchange *exchange);

void get_eligibility(struct exchange *exchange);
void get_quote(struct exchange *exchange);
void post_lobby(struct exchange *exchange);
void post_join(struct exchange *exchange);
void post_leave(struct exchange *exchange);

void get_queue(struct exchange *exchange);
void post_queue(struct exchange *exchange);
void delete_queue(struct exchange *exchange);

void get_lobbies(struct exchange *exchange);
void get_history(struct exchange *exchange);
void get_matches(struct exchange *exchange);
void get_match(struct exchange *exchange);
void get_match_ledger(struct exchange *exchange);

void post_hints(struct exchange *exchange);
void get_match_hints(struct exchange *exchange);

void get_arenas(struct exchange *exchange);
void get_arena(struct exchange *exchange);
void get_arena_games(struct exchange *exchange);
void post_arena_join(struct exchange *exchange);
void post_arena_pause(struct exchange *exchange);
void post_arena_leave(struct exchange *exchange);
void post_arena(struct exchange *exchange);
void post_arena_cancel(struct exchange *exchange);

void get_invite(struct exchange *exchange);
void post_invite_join(struct exchange *exchange);
void get_rematch(struct exchange *exchange);
void post_rematch(struct exchange *exchange);
void post_rematch_decline(struct exchange *exchange);

void post_suspicion(struct exchange *exchange);
void get_flags(struct exchange *exchange);
void get_flag(struct exchange *exchange);
void post_flag_decision(struct exchange *exchange);

void get_chat(struct exchange *exchange);
void post_chat(struct exchange *exchange);
void post_chat_mute(struct exchange *exchange);
void post_chat_unmute(struct exchange *exchange);
void post_chat_report(struct exchange *exchange);

void get_chat_reports(struct exchange *exchange);
void get_chat_report(struct exchange *exchange);
void post_chat_report_decision(struct exchange *exchange);
void get_conduct(struct exchange *exchange);
void post_unsilence(struct exchange *exchange);

void get_keys(struct exchange *exchange);
void get_receipt(struct exchange *exchange);
void get_staff_receipt(struct exchange *exchange);
void get_staff_head(struct exchange *exchange);

void post_withdrawal(struct exchange *exchange);
void get_withdrawals(struct exchange *exchange);
void post_payments_webhook(struct exchange *exchange);

void get_staff_withdrawals(struct exchange *exchange);
void post_withdrawal_decision(struct exchange *exchange);
void get_suspense(struct exchange *exchange);
void post_deposit_refund(struct exchange *exchange);
void get_proposals(struct exchange *exchange);
void post_proposal(struct exchange *exchange);
void post_proposal_decision(struct exchange *exchange);

void get_transactions(struct exchange *exchange);
void get_transaction(struct exchange *exchange);
void get_staff_match(struct exchange *exchange);
void get_audits(struct exchange *exchange);

void post_identity_webhook(struct exchange *exchange);

void get_staff_member(struct exchange *exchange);
void get_staff_log(struct exchange *exchange);
void get_staff_player(struct exchange *exchange);
void post_staff_verification(struct exchange *exchange);
void post_staff_suspension(struct exchange *exchange);
void post_staff_staking(struct exchange *exchange);

void get_staff_players(struct exchange *exchange);
void get_staff_player_matches(struct exchange *exchange);
void get_timeline(struct exchange *exchange);

void get_overview(struct exchange *exchange);
void get_charts(struct exchange *exchange);

void get_interventions(struct exchange *exchange);
void post_incident(struct exchange *exchange);
void post_incident_clear(struct exchange *exchange);
void post_match_void(struct exchange *exchange);
void post_node_drain(struct exchange *exchange);
void post_intervention_decision(struct exchange *exchange);
