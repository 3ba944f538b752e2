#include "ops/server/prometheus.h"

#include <assert.h>
#include <inttypes.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

enum {
    NUMBER_SIZE = 32
};

static void begin(struct prometheus *out, const char *name, const char *type, const char *help)
{
    out->name = name;
    out->scale = strstr(name, "_seconds") != NULL ? MS_AS_SECONDS : AS_COUNTED;
    buffer_printf(out->text, "# HELP %s %s\n# TYPE %s %s\n", name, help, name, type);
}

void prometheus_counter(struct prometheus *out, const char *name, const char *help)
{
    begin(out, name, "counter", help);
}

void prometheus_gauge(struct prometheus *out, const char *name, const char *help)
{
    begin(out, name, "gauge", help);
}

void prometheus_histogram(struct prometheus *out, const char *name, const char *help)
{
    begin(out, name, "histogram", help);
}

/* A count keeps every digit, since it may be money. */
static const char *format_number(char text[NUMBER_SIZE], int64_t value, enum metric_scale scale)
{
    if (scale == AS_COUNTED) {
        (void)snprintf(text, NUMBER_SIZE, "%" PRId64, value);
    } else {
        (void)snprintf(text, NUMBER_SIZE, "%.15g", (double)value / (double)scale);
    }
    return text;
}

static void put(struct prometheus *out, const char *suffix, const char *labels, int64_t value,
                enum metric_scale scale)
{
    char number[NUMBER_SIZE];
    buffer_printf(out->text, "%s%s", out->name, suffix);
    if (labels != NULL) {
        buffer_printf(out->text, "{%s}", labels);
    }
    buffer_printf(out->text, " %s\n", format_number(number, value, scale));
}

void prometheus_value(struct prometheus *out, const char *labels, int64_t value)
{
    put(out, "", labels, value, out->scale);
}

void prometheus_count(struct prometheus *out, const char *labels, uint64_t count)
{
    prometheus_value(out, labels, (int64_t)count);
}

void prometheus_buckets(struct prometheus *out, const char *labels,
                        const struct histogram *histogram)
{
    uint64_t so_far = 0;
    for (int i = 0; i <= HISTOGRAM_BOUNDS; i++) {
        char number[NUMBER_SIZE];
        char all[LABELS_SIZE];
        prometheus_labels(
            all, "%s%sle=\"%s\"", labels != NULL ? labels : "", labels != NULL ? "," : "",
            i < HISTOGRAM_BOUNDS ? format_number(number, histogram_bound(i), out->scale) : "+Inf");
        so_far += histogram->buckets[i];
        put(out, "_bucket", all, (int64_t)so_far, AS_COUNTED);
    }
    put(out, "_sum", labels, (int64_t)histogram->sum, out->scale);
    put(out, "_count", labels, (int64_t)histogram->count, AS_COUNTED);
}

const char *prometheus_labels(char text[LABELS_SIZE], const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    int length = vsnprintf(text, LABELS_SIZE, format, arguments);
    va_end(arguments);
    assert(length >= 0 && length < LABELS_SIZE);
    return text;
}
