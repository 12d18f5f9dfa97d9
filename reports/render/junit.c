#include "reports/render/junit.h"

#include "reports/render/commands.h"
#include "reports/render/describe.h"
#include "reports/results/verdict.h"
#include "reports/results/wording.h"
#include "util/text.h"

#include <stdlib.h>
#include <string.h>

/* CI systems refuse large files, so only the first failures get more than their reason. */
#define MAX_DETAILED 1000

typedef enum outcome { PASSED, FAILURE, ERROR, SKIPPED, OUTCOMES } outcome;

static void print_xml(FILE *file, const char *text) {
    static const qc_escapes xml = {.of = {['&'] = "&amp;",
                                          ['<'] = "&lt;",
                                          ['>'] = "&gt;",
                                          ['"'] = "&quot;",
                                          ['\n'] = "&#10;",
                                          ['\t'] = "&#9;"}};
    qc_text_print_escaped(file, text, &xml);
}

static outcome outcome_of(const qc_results *results, const qc_row *row) {
    if (!qc_row_fails_gate(results, row)) {
        return row->raw == QC_STATUS_PASS ? PASSED : SKIPPED;
    }
    bool no_answer = row->raw == QC_STATUS_CRASH || row->raw == QC_STATUS_TIMEOUT ||
                     row->raw == QC_STATUS_MISSING;
    return no_answer ? ERROR : FAILURE;
}

static void print_property(FILE *file, const char *name, const char *value) {
    if (*value) {
        fprintf(file, "      <property name=\"%s\" value=\"", name);
        print_xml(file, value);
        fputs("\"/>\n", file);
    }
}

static void print_properties(FILE *file, const qc_results *results) {
    char *device = qc_describe_device(&results->header);
    fputs("    <properties>\n", file);
    print_property(file, "device", device);
    print_property(file, "fault", qc_or_empty(results->header.fault));
    print_property(file, "conformance", qc_verdict_name(results->conformance.kind));
    print_property(file, "conformance_reason", results->conformance.reason);
    print_property(file, "gate", qc_verdict_name(results->gate.kind));
    print_property(file, "gate_reason", results->gate.reason);
    if (results->against) {
        char *earlier = qc_describe_earlier_run(results->against);
        print_property(file, "against", earlier);
        free(earlier);
    }
    const qc_strings *scope = qc_results_scope(results);
    for (size_t i = 0; i < scope->count; i++) {
        print_property(file, "scope", scope->items[i]);
    }
    for (size_t i = 0; i < results->problems.count; i++) {
        print_property(file, "problem", results->problems.items[i]);
    }
    for (size_t i = 0; i < results->notes.count; i++) {
        print_property(file, "note", results->notes.items[i]);
    }
    fputs("    </properties>\n", file);
    free(device);
}

static void print_line(FILE *file, const char *text) {
    if (text && *text) {
        print_xml(file, text);
        fputc('\n', file);
    }
}

static void print_details(FILE *file, const qc_results *results, const qc_row *row) {
    qc_record details = qc_row_details(&results->table, row);
    print_line(file, details.description);
    for (size_t i = 0; details.mismatch && i < details.mismatch->pattern_count; i++) {
        print_line(file, details.mismatch->patterns[i].text);
    }
    print_line(file, details.output);
    char *command = qc_command_for_case(results, "run", row->name);
    print_xml(file, command);
    free(command);
    qc_record_free(&details);
}

static void print_case(FILE *file, const qc_results *results, const qc_row *row, size_t *detailed) {
    static const char *const tags[OUTCOMES] = {"", "failure", "error", "skipped"};
    outcome kind = outcome_of(results, row);
    QC_PRINT(file, "    <testcase name=\"", row->name, "\" classname=\"", results->header.slug,
             ".");
    fwrite(row->name, 1, strcspn(row->name, "."), file);
    QC_PRINT(file, "\" time=\"", qc_seconds(row->seconds).text, "\"");
    if (kind == PASSED) {
        fputs("/>\n", file);
        return;
    }
    char *status = qc_describe_status(row);
    fprintf(file, "><%s type=\"%s\" message=\"%s", tags[kind], qc_status_name(row->status), status);
    free(status);
    fputs(row->reason ? ": " : "", file);
    print_xml(file, qc_row_reason(&results->table, row));
    fputs("\">", file);
    if (kind != SKIPPED && qc_status_ran(row->raw) && (*detailed)++ < MAX_DETAILED) {
        print_details(file, results, row);
    }
    fprintf(file, "</%s></testcase>\n", tags[kind]);
}

/* A missing shard is no case, and without this a CI system would show such a run as green. */
static void print_gate_case(FILE *file, const qc_results *results) {
    fprintf(file,
            "    <testcase name=\"gate\" classname=\"%s\" time=\"0\"><error type=\"%s\" message=\"",
            results->header.slug, qc_verdict_name(results->gate.kind));
    print_xml(file, results->gate.reason);
    fputs("\"/></testcase>\n", file);
}

/* It has no folder, so it stands in the file of another device, as a suite of its own. */
static void print_lost_device(FILE *file, const char *slug) {
    fputs("  <testsuite name=\"", file);
    print_xml(file, slug);
    fputs("\" tests=\"1\" failures=\"0\" errors=\"1\" skipped=\"0\" time=\"0\">\n"
          "    <testcase name=\"gate\" classname=\"",
          file);
    print_xml(file, slug);
    fputs(
        "\" time=\"0\"><error type=\"failed\" message=\"The earlier run has this device, and this "
        "one lacks it.\"/></testcase>\n  </testsuite>\n",
        file);
}

static void print_totals(FILE *file, const size_t *counts, size_t more_errors, double seconds) {
    fprintf(file, " tests=\"%zu\" failures=\"%zu\" errors=\"%zu\" skipped=\"%zu\" time=\"%.3f\">\n",
            counts[PASSED] + counts[FAILURE] + counts[ERROR] + counts[SKIPPED] + more_errors,
            counts[FAILURE], counts[ERROR] + more_errors, counts[SKIPPED], seconds);
}

bool qc_write_junit(FILE *file, const void *content) {
    const qc_results *results = content;
    size_t counts[OUTCOMES] = {0};
    double seconds = 0;
    for (size_t i = 0; i < results->table.count; i++) {
        counts[outcome_of(results, &results->table.rows[i])]++;
        seconds += results->table.rows[i].seconds;
    }
    bool needs_gate_case =
        results->gate.kind != QC_VERDICT_PASSED && !counts[FAILURE] && !counts[ERROR];
    counts[ERROR] += needs_gate_case;
    const qc_strings lost = results->against ? results->against->lost_devices : (qc_strings){0};
    fputs("<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites name=\"qconform\"", file);
    print_totals(file, counts, lost.count, seconds);
    fprintf(file, "  <testsuite name=\"%s\"", results->header.slug);
    print_totals(file, counts, 0, seconds);
    print_properties(file, results);
    size_t detailed = 0;
    for (size_t i = 0; i < results->table.count; i++) {
        print_case(file, results, &results->table.rows[i], &detailed);
    }
    if (needs_gate_case) {
        print_gate_case(file, results);
    }
    fputs("  </testsuite>\n", file);
    for (size_t i = 0; i < lost.count; i++) {
        print_lost_device(file, lost.items[i]);
    }
    fputs("</testsuites>\n", file);
    return true;
}
