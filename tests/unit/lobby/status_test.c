#include <signal.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include "tests/unit/lobby/duel.h"

static bool step_aborts(enum status from, enum status to)
{
    pid_t child = fork();
    if (child == 0) {
        setrlimit(RLIMIT_CORE, &(struct rlimit){0, 0});
        close(STDERR_FILENO);
        status_step(&from, to);
        _exit(from != to);
    }
    int outcome = 0;
    assert_int_equal(waitpid(child, &outcome, 0), child);
    bool aborted = WIFSIGNALED(outcome) && WTERMSIG(outcome) == SIGABRT;
    assert_true(aborted || outcome == 0);
    return aborted;
}

static void only_the_steps_of_the_life_cycle_are_taken(void **state)
{
    (void)state;
    /* A column for each next status, in the order of the rows. */
    static const char *const ALLOWED[] = {
        [STATUS_OPEN] = "xx...x",   [STATUS_READYING] = "x.x..x", [STATUS_PLAYING] = "..xxx.",
        [STATUS_PAUSED] = "..xxx.", [STATUS_ENDED] = "......",    [STATUS_CLOSED] = "......",
    };
    for (enum status from = STATUS_OPEN; from <= STATUS_CLOSED; from++) {
        for (enum status to = STATUS_OPEN; to <= STATUS_CLOSED; to++) {
            assert_int_equal(step_aborts(from, to), ALLOWED[from][to] == '.');
        }
    }
}

static void each_status_has_one_phase_and_one_name(void **state)
{
    (void)state;
    static const char *const NAMES[] = {"open", "readying", "playing", "paused", "ended", "closed"};
    enum status parsed = STATUS_OPEN;
    for (enum status status = STATUS_OPEN; status <= STATUS_CLOSED; status++) {
        assert_int_equal(status_is_lobby(status), status / 2 == 0);
        assert_int_equal(status_is_in_play(status), status / 2 == 1);
        assert_int_equal(status_is_over(status), status / 2 == 2);
        assert_string_equal(status_name(status), NAMES[status]);
        assert_true(status_parse(NAMES[status], &parsed));
        assert_int_equal(parsed, status);
    }
    assert_false(status_parse("Open", &parsed));
    assert_false(status_parse(NULL, &parsed));
    assert_int_equal(parsed, STATUS_CLOSED);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(only_the_steps_of_the_life_cycle_are_taken),
        cmocka_unit_test(each_status_has_one_phase_and_one_name),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
