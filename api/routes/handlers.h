/* What the routes do. Each is defined in the *_routes.c file of its subject. */
#pragma once

#include "api/rest/request.h"

extern const struct route ROUTES[];

void get_health(struct rest_request *request);
void get_readiness(struct rest_request *request);
void get_openapi(struct rest_request *request);
void get_info(struct rest_request *request);

void post_sign_in(struct rest_request *request);
void post_sandbox_sign_in(struct rest_request *request);
void post_sign_out(struct rest_request *request);

void get_me(struct rest_request *request);
void get_account(struct rest_request *request);
void get_activity(struct rest_request *request);
void post_terms(struct rest_request *request);
void get_budgets(struct rest_request *request);
void post_budgets(struct rest_request *request);
void post_cool_off(struct rest_request *request);
void post_self_exclusion(struct rest_request *request);
void post_close(struct rest_request *request);
void get_blocks(struct rest_request *request);
void post_block(struct rest_request *request);
void post_unblock(struct rest_request *request);

void get_wallet(struct rest_request *request);
void get_statement(struct rest_request *request);

void get_ranks(struct rest_request *request);
void get_ratings(struct rest_request *request);
void get_match_ratings(struct rest_request *request);
void get_profile_by_name(struct rest_request *request);
void get_profile(struct rest_request *request);
void get_leaderboard(struct rest_request *request);
void get_seasons(struct rest_request *request);

void get_daily(struct rest_request *request);
void post_daily_move(struct rest_request *request);
void get_rush(struct rest_request *request);
void post_rush(struct rest_request *request);
void post_rush_move(struct rest_request *request);
void post_rush_resignation(struct rest_request *request);
void get_rush_scores(struct rest_request *request);

void get_report(struct rest_request *request);
void get_export(struct rest_request *request);
void post_period(struct rest_request *request);

void get_eligibility(struct rest_request *request);
void get_quote(struct rest_request *request);
void post_lobby(struct rest_request *request);
void post_join(struct rest_request *request);
void post_leave(struct rest_request *request);

void get_queue(struct rest_request *request);
void post_queue(struct rest_request *request);
void delete_queue(struct rest_request *request);

void get_lobbies(struct rest_request *request);
void get_history(struct rest_request *request);
void get_matches(struct rest_request *request);
void get_match(struct rest_request *request);
void get_match_ledger(struct rest_request *request);

void post_hints(struct rest_request *request);
void get_match_hints(struct rest_request *request);

void get_arenas(struct rest_request *request);
void get_arena(struct rest_request *request);
void get_arena_games(struct rest_request *request);
void post_arena_join(struct rest_request *request);
void post_arena_pause(struct rest_request *request);
void post_arena_leave(struct rest_request *request);
void post_arena(struct rest_request *request);
void post_arena_cancel(struct rest_request *request);

void get_invite(struct rest_request *request);
void post_invite_join(struct rest_request *request);
void get_rematch(struct rest_request *request);
void post_rematch(struct rest_request *request);
void post_rematch_decline(struct rest_request *request);

void post_suspicion(struct rest_request *request);
void get_flags(struct rest_request *request);
void get_flag(struct rest_request *request);
void post_flag_decision(struct rest_request *request);

void get_chat(struct rest_request *request);
void post_chat(struct rest_request *request);
void post_chat_mute(struct rest_request *request);
void post_chat_unmute(struct rest_request *request);
void post_chat_report(struct rest_request *request);

void get_chat_reports(struct rest_request *request);
void get_chat_report(struct rest_request *request);
void post_chat_report_decision(struct rest_request *request);
void get_conduct(struct rest_request *request);
void post_unsilence(struct rest_request *request);

void get_keys(struct rest_request *request);
void get_receipt(struct rest_request *request);
void get_staff_receipt(struct rest_request *request);
void get_staff_head(struct rest_request *request);

void post_withdrawal(struct rest_request *request);
void get_withdrawals(struct rest_request *request);
void post_payments_webhook(struct rest_request *request);

void get_staff_withdrawals(struct rest_request *request);
void post_withdrawal_decision(struct rest_request *request);
void get_suspense(struct rest_request *request);
void post_deposit_refund(struct rest_request *request);
void get_proposals(struct rest_request *request);
void post_proposal(struct rest_request *request);
void post_proposal_decision(struct rest_request *request);

void get_transactions(struct rest_request *request);
void get_transaction(struct rest_request *request);
void get_staff_match(struct rest_request *request);
void get_audits(struct rest_request *request);

void post_identity_webhook(struct rest_request *request);

void get_staff_member(struct rest_request *request);
void get_staff_log(struct rest_request *request);
void get_staff_player(struct rest_request *request);
void post_staff_verification(struct rest_request *request);
void post_staff_suspension(struct rest_request *request);
void post_staff_staking(struct rest_request *request);

void get_staff_players(struct rest_request *request);
void get_staff_player_matches(struct rest_request *request);
void get_timeline(struct rest_request *request);

void get_overview(struct rest_request *request);
void get_charts(struct rest_request *request);

void get_interventions(struct rest_request *request);
void post_incident(struct rest_request *request);
void post_incident_clear(struct rest_request *request);
void post_match_void(struct rest_request *request);
void post_node_drain(struct rest_request *request);
void post_intervention_decision(struct rest_request *request);
