/* The commands that ops/main.c lists, by file. Each returns the exit code. */
#pragma once

#include <limits.h>
#include <stdbool.h>
#include <stdio.h>

#include "lobby/accounts/staff.h"
#include "lobby/accounts/tokens.h"
#include "ops/config/arguments.h"
#include "ops/config/settings.h"
#include "ops/devdb/devdb.h"
#include "ops/log/log.h"

typedef int command_fn(const struct settings *settings, const struct arguments *arguments);

/* Says what went wrong, and returns `code`. */
static inline int command_fail(int code, const char *message)
{
    (void)fprintf(stderr, "barricade: %s\n", message);
    return code;
}

/* serve_command.c */

/* Runs a node until SIGINT or SIGTERM, then hands its matches over. */
int serve_run(const struct settings *settings, struct log *log);

/* A member whom the banner offers to sign in. A list ends with a NULL name. */
struct staff_link {
    const char *name;
    enum role role;
    char token[TOKEN_SIZE];
};

/* The same, with `links` (or NULL) in its banner. */
int serve_with_links(const struct settings *settings, struct log *log,
                     const struct staff_link *links);

command_fn migrate_run;

/* dev_command.c */

/* Starts and migrates a private PostgreSQL in settings->dir, serves a sandbox, and stops it. */
int dev_run(const struct settings *settings, struct log *log);

/* Where the signing key of `dev` belongs. Returns whether it is there. */
bool dev_key_path(const struct settings *settings, char path[PATH_MAX]);

struct dev_database {
    struct settings settings; /* the caller's, with the database's URL and the folder's key */
    char key_path[PATH_MAX];
    struct devdb *devdb;
    struct devdb_url url;
};

/* Reaches the database of `dev` for another command, whether `dev` is running or not. On false it
 * has said why it cannot. */
bool dev_database_open(struct dev_database *dev, const struct settings *settings);
void dev_database_close(struct dev_database *dev);

/* sandbox_commands.c */
command_fn demo_run, load_command_run;

/* audit_command.c */
enum audit_exit {
    AUDIT_EXIT_SOUND,
    AUDIT_EXIT_FINDINGS,
    AUDIT_EXIT_COULD_NOT_RUN,
};

command_fn audit_run;

/* The same, with the path of a saved head, or NULL. */
int audit_against(const struct settings *settings, const char *head_path);

/* restore_commands.c. The first exits as the audit does. */
command_fn restore_finish_run, payouts_release_run;

/* ledger_commands.c. After exit code 1 from the first three, any output is incomplete. Reconciling
 * gives 0 if the statement agrees with the books, 1 if it differs, and 2 if it could not tell. */
command_fn report_run, export_run, close_run;

/* reconcile_command.c. Gives 0 if the two agree, 1 if they differ, and 2 if it could not tell. */
command_fn reconcile_command_run;

/* seal_commands.c. Verifying needs no database or network, and gives 0 for a good receipt, 1 for a
 * bad one, and 2 if it could not be checked. */
command_fn key_generate_run, key_public_run, head_run, receipt_verify_run;

/* staff_commands.c */
command_fn staff_add_run, staff_list_run, staff_revoke_run;

/* Who runs this command, for the staff log. */
const char *staff_shell_user(void);

/* ops_commands.c: through a running server's staff routes. Without a staff token, `status` reads
 * the database instead. */
command_fn status_run, ops_stop_staking_run, ops_start_staking_run, ops_declare_run, ops_clear_run,
    ops_drain_run, ops_void_run, ops_approve_run, ops_reject_run, ops_suspend_run,
    ops_reinstate_run, ops_goodwill_run, ops_list_run;

/* routes_command.c */
command_fn routes_run;

/* engine_commands.c. These take no settings, and `words` ends with NULL. */
int rules_run(const char **words);
int puzzles_run(const char **words);
