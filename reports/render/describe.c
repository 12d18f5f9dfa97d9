#include "reports/render/describe.h"

#include "reports/results/wording.h"
#include "util/memory.h"

#include <stdlib.h>
#include <time.h>

#define MAX_DEVICES_NAMED 12

char *qc_describe_device(const qc_header *header) {
    const char *driver = qc_or_empty(header->device->driver_name);
    const char *version = qc_or_empty(header->device->driver_version);
    const char *label = qc_or_empty(header->label);
    return qc_format("%.200s%s%.100s%s%.100s%s%.100s%s", qc_or_empty(header->device->name),
                     *driver || *version ? ", " : "", driver, *driver && *version ? " " : "",
                     version, *label ? " [" : "", label, *label ? "]" : "");
}

char *qc_describe_counts(const qc_results *results) {
    qc_strings parts = {0};
    for (qc_status status = 0; status < QC_STATUS_COUNT; status++) {
        size_t count = results->status_counts[status];
        if (count || status == QC_STATUS_PASS) {
            qc_sentences_add(&parts, "%s %s", qc_number(count).text, qc_status_name(status));
        }
    }
    char *text = qc_join(&parts, ", ", QC_STATUS_COUNT);
    qc_strings_free(&parts);
    return text;
}

char *qc_describe_status(const qc_row *row) {
    const char *status = qc_status_name(row->status);
    if (row->change == QC_RUN_CHANGE_NONE) {
        return qc_duplicate(status);
    }
    if (row->change == QC_RUN_CHANGE_ADDED_FAILURE) {
        return qc_format("%s (added in suite version %d)", status, row->since);
    }
    if (row->change == QC_RUN_CHANGE_SLOWDOWN) {
        return qc_format("%s (slowdown)", status);
    }
    return qc_format("%s (%s, was %s)", status, qc_run_change_name(row->change),
                     qc_status_name(row->before));
}

char *qc_describe_earlier_run(const qc_earlier_run *earlier) {
    qc_strings parts = {0};
    if (*qc_or_empty(earlier->driver_version)) {
        qc_sentences_add(&parts, "driver %.100s", earlier->driver_version);
    }
    if (*qc_or_empty(earlier->label)) {
        qc_sentences_add(&parts, "label %.100s", earlier->label);
    }
    const time_t started = (time_t)earlier->started;
    struct tm moment;
    char date[64];
    if (started && gmtime_r(&started, &moment) &&
        strftime(date, sizeof date, "started %Y-%m-%d %H:%M UTC", &moment)) {
        qc_strings_add(&parts, date);
    }
    char *text = qc_join(&parts, ", ", SIZE_MAX);
    const char *source = earlier->source ? earlier->source : "an earlier run";
    if (!qc_earlier_run_had_device(earlier)) {
        qc_replace(&text, "an earlier run that did not have this device");
    } else {
        qc_replace(&text, "%s%s%s%s", source, *text ? " (" : "", text, *text ? ")" : "");
    }
    qc_strings_free(&parts);
    return text;
}

char *qc_describe_lost_devices(const qc_report *report) {
    qc_strings slugs = qc_report_lost_devices(report);
    char *text = slugs.count ? qc_join(&slugs, " and ", MAX_DEVICES_NAMED) : NULL;
    if (text) {
        qc_replace(&text, "The earlier run has devices that this one lacks: %s.", text);
    }
    qc_strings_free(&slugs);
    return text;
}

char *qc_describe_gate_share(const qc_ranked_group *ranked) {
    if (ranked->failing && ranked->failing < ranked->group->cases) {
        return qc_format("%s of them %s the gate", qc_number(ranked->failing).text,
                         ranked->failing == 1 ? "fails" : "fail");
    }
    return qc_duplicate(ranked->failing ? "fails the gate" : "does not fail the gate");
}
