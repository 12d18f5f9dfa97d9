/* JUnit XML. A case is a failure or an error there just where it fails the gate. */
#include "reports/render/formats.h"
#include "reports/results/wording.h"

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

static outcome outcome_of(const qc_results *results, const qc_case *item) {
    if (!qc_case_fails_gate(results, item)) {
        return item->raw == QC_STATUS_PASS ? PASSED : SKIPPED;
    }
    bool no_answer = item->raw == QC_STATUS_CRASH || item->raw == QC_STATUS_TIMEOUT ||
                     item->raw == QC_STATUS_MISSING;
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
    static const char *const verdicts[] = {"conformance", "gate"};
    static const char *const lists[][2] = {{"problems", "problem"}, {"notes", "note"}};
    char *device = qc_describe_device(results);
    fputs("    <properties>\n", file);
    print_property(file, "device", device);
    print_property(file, "fault", qc_string_at(results->header, "fault"));
    for (size_t i = 0; i < 2; i++) {
        print_property(file, verdicts[i],
                       qc_string_at(qc_results_member(results, verdicts[i]), "verdict"));
    }
    for (size_t i = 0; i < 2; i++) {
        const json_t *list = qc_results_member(results, lists[i][0]);
        for (size_t j = 0; j < json_array_size(list); j++) {
            print_property(file, lists[i][1], qc_string(json_array_get(list, j)));
        }
    }
    fputs("    </properties>\n", file);
    free(device);
}

static void print_line(FILE *file, const char *text) {
    if (*text) {
        print_xml(file, text);
        fputc('\n', file);
    }
}

static void print_details(FILE *file, const qc_results *results, const qc_case *item) {
    json_t *details = qc_case_details(results, item);
    const json_t *patterns = json_object_get(json_object_get(details, "mismatch"), "patterns");
    print_line(file, qc_string_at(details, "description"));
    for (size_t i = 0; i < json_array_size(patterns); i++) {
        print_line(file, qc_string_at(json_array_get(patterns, i), "text"));
    }
    print_line(file, qc_string_at(details, "output"));
    char *command = qc_describe_command(results, "run", item->name);
    print_xml(file, command);
    free(command);
    json_decref(details);
}

static void print_case(FILE *file, const qc_results *results, const qc_case *item,
                       size_t *detailed) {
    static const char *const tags[OUTCOMES] = {"", "failure", "error", "skipped"};
    outcome kind = outcome_of(results, item);
    fprintf(file, "    <testcase name=\"%s\" classname=\"%s.%.*s\" time=\"%.6f\"", item->name,
            qc_string_at(results->header, "slug"), (int)strcspn(item->name, "."), item->name,
            item->seconds);
    if (kind == PASSED) {
        fputs("/>\n", file);
        return;
    }
    const char *status = qc_status_name(item->status);
    fprintf(file, "><%s type=\"%s\" message=\"%s", tags[kind], status, status);
    if (item->change) {
        fprintf(file, " (%s, was %s)", qc_change_name(item->change), qc_status_name(item->before));
    }
    fputs(item->reason ? ": " : "", file);
    print_xml(file, qc_case_reason(results, item));
    fputs("\">", file);
    if (kind != SKIPPED && (*detailed)++ < MAX_DETAILED) {
        print_details(file, results, item);
    }
    fprintf(file, "</%s></testcase>\n", tags[kind]);
}

bool qc_write_junit(FILE *file, const void *content) {
    const qc_results *results = content;
    size_t counts[OUTCOMES] = {0};
    double seconds = 0;
    for (size_t i = 0; i < results->count; i++) {
        counts[outcome_of(results, &results->cases[i])]++;
        seconds += results->cases[i].seconds;
    }
    char totals[256];
    snprintf(totals, sizeof totals,
             "tests=\"%zu\" failures=\"%zu\" errors=\"%zu\" skipped=\"%zu\" time=\"%.3f\"",
             results->count, counts[FAILURE], counts[ERROR], counts[SKIPPED], seconds);
    fprintf(file,
            "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites name=\"qconform\" %s>\n"
            "  <testsuite name=\"%s\" %s>\n",
            totals, qc_string_at(results->header, "slug"), totals);
    print_properties(file, results);
    size_t detailed = 0;
    for (size_t i = 0; i < results->count; i++) {
        print_case(file, results, &results->cases[i], &detailed);
    }
    fputs("  </testsuite>\n</testsuites>\n", file);
    return true;
}
