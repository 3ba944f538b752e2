#include "ops/cli/audit_progress.h"

#include <inttypes.h>
#include <stdio.h>
#include <unistd.h>

#include <uv.h>

#define TERMINAL_EVERY_NS UINT64_C(100000000)
#define LOG_EVERY_NS UINT64_C(5000000000)

struct progress progress_start(void)
{
    bool on_terminal = isatty(STDERR_FILENO);
    return (struct progress){on_terminal, false, on_terminal ? 0 : uv_hrtime() + LOG_EVERY_NS};
}

void progress_show(struct progress *progress, const char *stage, int64_t done, int64_t total)
{
    /* A stage without a count is heard of only once, and may then take long. */
    if (uv_hrtime() < progress->due_ns && !(progress->on_terminal && done == 0)) {
        return;
    }
    progress->due_ns = uv_hrtime() + (progress->on_terminal ? TERMINAL_EVERY_NS : LOG_EVERY_NS);
    progress_clear(progress);
    (void)fprintf(stderr, "Checking %s", stage);
    if (done > 0) {
        (void)fprintf(stderr, ": %" PRId64, done);
    }
    if (total > 0) {
        (void)fprintf(stderr, " of %" PRId64 " (%" PRId64 "%%)", total, done * 100 / total);
    }
    (void)fputs(progress->on_terminal ? "" : "\n", stderr);
    progress->showing = progress->on_terminal;
}

void progress_clear(struct progress *progress)
{
    if (progress->showing) {
        (void)fputs("\r\033[K", stderr);
        progress->showing = false;
    }
}
