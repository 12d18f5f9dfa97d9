#include "reports/render/junit.h"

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
    char *command = qc_describe_command(&results->header, "run", row->name);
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
    if (kind != SKIPPED && (*detailed)++ < MAX_DETAILED) {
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
    char totals[256];
    snprintf(totals, sizeof totals,
             "tests=\"%zu\" failures=\"%zu\" errors=\"%zu\" skipped=\"%zu\" time=\"%.3f\"",
             results->table.count + needs_gate_case, counts[FAILURE], counts[ERROR],
             counts[SKIPPED], seconds);
    fprintf(file,
            "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites name=\"qconform\" %s>\n"
            "  <testsuite name=\"%s\" %s>\n",
            totals, results->header.slug, totals);
    print_properties(file, results);
    size_t detailed = 0;
    for (size_t i = 0; i < results->table.count; i++) {
        print_case(file, results, &results->table.rows[i], &detailed);
    }
    if (needs_gate_case) {
        print_gate_case(file, results);
    }
    fputs("  </testsuite>\n</testsuites>\n", file);
    return true;
}
