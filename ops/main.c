/* Prepares the process, finds the command in the table, and gives it its settings. */
#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <unistd.h>

#include <jansson.h>

#include "engine/base/memory.h"
#include "ledger/reconcile/reconcile.h"
#include "ops/cli/commands.h"
#include "ops/config/arguments.h"
#include "ops/config/settings.h"
#include "ops/config/settings_table.h"
#include "ops/loadgen/load.h"
#include "ops/server/version.h"

#define LOAD_USAGE                                                                           \
    "[OPTIONS]\n"                                                                            \
    "  --matches N         staked matches, each with two sockets (100)\n"                    \
    "  --rate N            moves offered each second, over all matches (100)\n"              \
    "  --warm-up SECONDS   of play before the window (2)\n"                                  \
    "  --seconds SECONDS   the window that is measured (10)\n"                               \
    "  --expire N          matches that move once in the window, then run out of time (0)\n" \
    "  --whole N           instead, play N public matches to the end, --matches at a time\n" \
    "  --format text|json\n"                                                                 \
    "and any "

#define RECONCILE_USAGE                                                                          \
    "FILE|- [--from YYYY-MM-DD] [--to YYYY-MM-DD] [--closing-balance AMOUNT]\n"                  \
    "    [--format table|csv|json] [--show differences|all] [--encoding NAME] [--time-zone "     \
    "NAME]\n"                                                                                    \
    "    [--FIELD-column TITLE|NUMBER|none], where FIELD is reference, amount, debit, credit,\n" \
    "        net, fee, balance, type, currency, date or status\n"                                \
    "    [--units decimal|minor] [--decimal-mark point|comma] [--date-order dmy|mdy|ymd]\n"      \
    "    [--fee-sign positive|negative] [--in-types WORD,...] [--out-types WORD,...]\n"          \
    "    [--settled-statuses WORD,...] [--unsettled-statuses WORD,...] "

enum database_need {
    DATABASE_NONE,
    DATABASE_GIVEN,
    DATABASE_GIVEN_OR_DEV,
    DATABASE_UNLESS_TOKEN, /* likewise, but a staff token serves instead */
};

/* Each has exactly one of the three functions. */
struct command {
    const char *name; /* one word or two */
    const char *summary;
    enum database_need database;
    int (*serve)(const struct settings *settings, struct log *log);
    int (*run)(const struct settings *settings, const struct arguments *arguments);
    int (*run_without_settings)(const char **words);
    struct argument_spec takes; /* with `run` */
    const char *usage;
};

static const struct command commands[] = {
    {"dev", "Serve a sandbox on a private PostgreSQL, kept in --dir", .serve = dev_run},
    {"demo", "Play a staked match against the sandbox at --url", .run = demo_run},
    {"load", "Play many staked matches against the sandbox at --url, and time the moves",
     .run = load_command_run, .takes = {NULL, {LOAD_OPTIONS}}, .usage = LOAD_USAGE},
    {"serve", "Serve on the database at --database-url", DATABASE_GIVEN, .serve = serve_run},
    {"migrate", "Bring the schema of --database-url, or else of --dir, up to date",
     DATABASE_GIVEN_OR_DEV, .run = migrate_run, .takes = {NULL, {"serve-role"}},
     .usage = "[--serve-role NAME] "},
    {"restore finish", "Make a restored database safe to serve from, and audit it",
     DATABASE_GIVEN_OR_DEV, .run = restore_finish_run, .takes = {NULL, {"head", "serve-role"}},
     .usage = "--head FILE|none [--serve-role NAME] "},
    {"payouts release", "Send the payouts that are held since a restore", DATABASE_GIVEN_OR_DEV,
     .run = payouts_release_run, .takes = {NULL, {"reason"}}, .usage = "--reason TEXT "},
    {"ledger audit", "Check the books of --database-url, or else of --dir", DATABASE_GIVEN_OR_DEV,
     .run = audit_run, .takes = {NULL, {"head"}}, .usage = "[--head FILE] "},
    {"ledger head", "Print the chain's signed head, to save", DATABASE_GIVEN_OR_DEV,
     .run = head_run},
    {"key generate", "Write a new signing key, and print its public key", .run = key_generate_run,
     .takes = {.operand = "FILE"}, .usage = "FILE "},
    {"key public", "Print the public keys of --signing-key and --public-key, or else of --dir",
     .run = key_public_run},
    {"receipt verify", "Check and replay a receipt, given --public-key", .run = receipt_verify_run,
     .takes = {.operand = "FILE"}, .usage = "FILE --public-key FILE "},
    {"ledger reconcile", "Compare a payment provider's CSV statement with the books",
     DATABASE_GIVEN_OR_DEV, .run = reconcile_command_run,
     .takes = {"FILE", {"format", RECONCILE_OPTIONS}}, .usage = RECONCILE_USAGE},
    {"ledger export", "Write the books, or some UTC days of them, to standard output",
     DATABASE_GIVEN_OR_DEV, .run = export_run, .takes = {NULL, {"format", "from", "to"}},
     .usage = "--format hledger|csv [--from DAY] [--to DAY] "},
    {"ledger close", "Check a period and, given a --reason, close it for good",
     DATABASE_GIVEN_OR_DEV, .run = close_run, .takes = {NULL, {"through", "reason", "override"}},
     .usage = "--through YYYY-MM-DD --reason TEXT [--override TEXT] "},
    {"report", "Print a report on the books; days are UTC, and bounds inclusive",
     DATABASE_GIVEN_OR_DEV, .run = report_run,
     .takes = {"NAME", {"format", "as-of", "from", "to", "account", "player"}},
     .usage = "NAME [--format table|csv|json] [OPTIONS]\n"
              "  trial-balance, solvency  [--as-of DAY|TIME]\n"
              "  statement                --account NAME [--from DAY|TIME] [--to DAY|TIME]\n"
              "  fees, summary-journal    [--from DAY] [--to DAY]\n"
              "  player-days              [--from DAY] [--to DAY] [--player ID]\n"
              "  aged, periods\n"
              "and any "},
    {"staff add", "Add a staff member, and print their token", DATABASE_GIVEN_OR_DEV,
     .run = staff_add_run, .takes = {"NAME", {"role", "reason"}},
     .usage = "NAME --role finance|auditor|ops|support [--reason TEXT] "},
    {"staff list", "List the staff, past and present", DATABASE_GIVEN_OR_DEV,
     .run = staff_list_run},
    {"staff revoke", "End a staff member's token", DATABASE_GIVEN_OR_DEV, .run = staff_revoke_run,
     .takes = {"NAME", {"reason"}}, .usage = "NAME [--reason TEXT] "},
    {"status",
     "Show clocks, settlements, nodes and incidents, as --staff-token or from the database",
     DATABASE_UNLESS_TOKEN, .run = status_run, .takes = {NULL, {"format"}},
     .usage = "[--format text|json] "},
    {"ops stop-staking", "Refuse new staked games", .run = ops_stop_staking_run,
     .takes = {NULL, {"reason"}}, .usage = "--reason TEXT "},
    {"ops start-staking", "Allow new staked games again", .run = ops_start_staking_run,
     .takes = {NULL, {"reason"}}, .usage = "--reason TEXT "},
    {"ops declare", "Declare an incident, which pauses every match, a node's, or one",
     .run = ops_declare_run, .takes = {NULL, {"node", "match", "reason"}},
     .usage = "[--node ID | --match ID] --reason TEXT "},
    {"ops clear", "Clear an incident", .run = ops_clear_run, .takes = {"INTERVENTION", {"reason"}},
     .usage = "INTERVENTION --reason TEXT "},
    {"ops drain", "Make a node hand its matches over and exit", .run = ops_drain_run,
     .takes = {"NODE", {"reason"}}, .usage = "NODE --reason TEXT "},
    {"ops void", "Void a live match; a staked one takes a second member", .run = ops_void_run,
     .takes = {"MATCH", {"reason"}}, .usage = "MATCH --reason TEXT "},
    {"ops approve", "Approve another member's incident or void", .run = ops_approve_run,
     .takes = {"INTERVENTION", {"reason"}}, .usage = "INTERVENTION --reason TEXT "},
    {"ops reject", "Reject an incident or a void that waits", .run = ops_reject_run,
     .takes = {"INTERVENTION", {"reason"}}, .usage = "INTERVENTION --reason TEXT "},
    {"ops suspend", "Keep a player from new games", .run = ops_suspend_run,
     .takes = {"PLAYER", {"reason"}}, .usage = "PLAYER --reason TEXT "},
    {"ops reinstate", "Lift a suspension", .run = ops_reinstate_run,
     .takes = {"PLAYER", {"reason"}}, .usage = "PLAYER --reason TEXT "},
    {"ops goodwill", "Propose a refund from the house, for finance to approve",
     .run = ops_goodwill_run, .takes = {"PLAYER", {"match", "amount", "reason"}},
     .usage = "PLAYER --match ID --amount MINOR_UNITS --reason TEXT "},
    {"ops list", "List incidents, voids and drains", .run = ops_list_run,
     .takes = {NULL, {"status"}}, .usage = "[--status open|all] "},
    {"routes", "List the routes, socket messages and error codes, as JSON", .run = routes_run},
    {"rules", "Answer questions about games on standard input", .run_without_settings = rules_run},
    {"puzzles", "Print seeded puzzles with their answers", .run_without_settings = puzzles_run},
    {0},
};

static void prepare_process(void)
{
    /* If one of these were closed, a socket would take its number and receive our output. */
    for (int fd = STDIN_FILENO; fd <= STDERR_FILENO; fd++) {
        if (fcntl(fd, F_GETFD) < 0 && open("/dev/null", O_RDWR) != fd) {
            abort();
        }
    }
    signal(SIGPIPE, SIG_IGN);
    struct rlimit descriptors;
    if (getrlimit(RLIMIT_NOFILE, &descriptors) == 0) {
        descriptors.rlim_cur = descriptors.rlim_max;
        setrlimit(RLIMIT_NOFILE, &descriptors);
    }
    json_set_alloc_funcs(memory_allocate, free);
}

static void print_commands(FILE *out)
{
    fprintf(out, "Usage: barricade COMMAND [FLAGS]\n\nCommands:\n");
    for (const struct command *command = commands; command->name != NULL; command++) {
        fprintf(out, "  %-19s%s\n", command->name, command->summary);
    }
    fprintf(out, "\n`barricade COMMAND --help` lists its flags; `barricade --version` gives the "
                 "version.\n");
}

static void print_help(const struct command *command)
{
    printf("Usage: barricade %s %s[SETTINGS]\n\n%s.\n\n"
           "A setting is a flag (--turn-ms 5), a variable (BARRICADE_TURN_MS=5) or a line in the\n"
           "--config file (turn-ms = 5), in that order of precedence.\n\n",
           command->name, command->usage != NULL ? command->usage : "", command->summary);
    settings_table_print(stdout);
}

/* Returns how many of `words` spell `name`, or 0 if they do not. */
static int match_name(const char *name, const char *const *words)
{
    int count = 0;
    for (; *name != '\0'; count++) {
        size_t length = strcspn(name, " ");
        if (words[count] == NULL || strlen(words[count]) != length ||
            strncmp(words[count], name, length) != 0) {
            return 0;
        }
        name += length + strspn(name + length, " ");
    }
    return count;
}

static int run_command(const struct command *command, const struct settings *settings,
                       const struct arguments *arguments)
{
    if (command->run != NULL) {
        return command->run(settings, arguments);
    }
    struct log *log = log_open(STDERR_FILENO, settings->log_level);
    int code = command->serve(settings, log);
    log_close(log);
    return code;
}

static int run_with_settings(const struct command *command, const struct settings *settings,
                             const struct arguments *arguments)
{
    if (settings->database_url == NULL && command->database == DATABASE_GIVEN) {
        fprintf(stderr,
                "barricade: %s needs --database-url or BARRICADE_DATABASE_URL; "
                "`barricade dev` brings its own database\n",
                command->name);
        return EXIT_USAGE;
    }
    if (settings->database_url != NULL || command->database == DATABASE_NONE ||
        (command->database == DATABASE_UNLESS_TOKEN && settings->staff_token != NULL)) {
        return run_command(command, settings, arguments);
    }
    if (!settings->may_use_dir) {
        fprintf(stderr,
                "barricade: %s names no database; set database-url or database-url-file there, "
                "or give the --dir of a `barricade dev`\n",
                settings->config);
        return EXIT_USAGE;
    }
    struct dev_database dev;
    if (!dev_database_open(&dev, settings)) {
        return EXIT_USAGE;
    }
    int code = run_command(command, &dev.settings, arguments);
    dev_database_close(&dev);
    return code;
}

static int run_with_flags(const struct command *command, const char **flags)
{
    if (arguments_ask_for_help(flags)) {
        print_help(command);
        return EXIT_SUCCESS;
    }
    struct arguments arguments;
    if (!arguments_take(&arguments, &command->takes, flags)) {
        return EXIT_USAGE;
    }
    struct settings settings;
    struct settings_error error;
    if (!settings_load(&settings, flags, (const char *const *)environ, &error)) {
        fprintf(stderr, "barricade: %s\n", error.text);
        return EXIT_USAGE;
    }
    int code = run_with_settings(command, &settings, &arguments);
    settings_free(&settings);
    return code;
}

static int run_without_command(const char *const *words)
{
    if (arguments_ask_for_help(words) || match_name("help", words) > 0) {
        print_commands(stdout);
        return EXIT_SUCCESS;
    }
    if (words[0] != NULL) {
        bool quote = settings_value_quotable(words[0], strlen(words[0]));
        fprintf(stderr, "barricade: %s is not a command, or not a whole one\n\n",
                quote ? words[0] : "the first argument");
    }
    print_commands(stderr);
    return EXIT_USAGE;
}

int main(int argc, char **argv)
{
    prepare_process();
    const char **words = (const char **)argv + (argc > 0);
    if (arguments_contain(words, "--version")) {
        version_print();
        return EXIT_SUCCESS;
    }
    for (const struct command *command = commands; command->name != NULL; command++) {
        int count = match_name(command->name, words);
        if (count > 0) {
            return command->run_without_settings != NULL
                       ? command->run_without_settings(words + count)
                       : run_with_flags(command, words + count);
        }
    }
    return run_without_command(words);
}
