#include "reports/render/formats.h"
#include "reports/render/render.h"
#include "reports/results/wording.h"

#include <stdlib.h>

#define MAX_GROUPS 5
#define MAX_CASES 5

static void print_line(FILE *terminal, const char *start, const char *text) {
    fputs(start, terminal);
    qc_text_print(terminal, text);
    fputc('\n', terminal);
}

static void print_owned_line(FILE *terminal, const char *start, char *text) {
    print_line(terminal, start, text);
    free(text);
}

static void print_lines(FILE *terminal, const char *start, const json_t *sentences) {
    for (size_t i = 0; i < json_array_size(sentences); i++) {
        print_line(terminal, start, qc_string(json_array_get(sentences, i)));
    }
}

static void print_verdict(FILE *terminal, const char *label, const json_t *verdict) {
    fprintf(terminal, "  %s: %s.", label, qc_string_at(verdict, "verdict"));
    print_line(terminal, " ", qc_string_at(verdict, "reason"));
}

static void print_case(FILE *terminal, const qc_results *results, const qc_case *item) {
    fprintf(terminal, "    %s: ", item->name);
    if (item->change == QC_CHANGE_SLOWDOWN) {
        json_t *details = qc_case_details(results, item);
        const json_t *median =
            json_object_get(json_object_get(details, "timing"), "median_seconds");
        fprintf(terminal, "%.1f us -> %.1f us\n", item->median_before * 1e6,
                json_number_value(median) * 1e6);
        json_decref(details);
        return;
    }
    if (item->change) {
        fprintf(terminal, "%s -> ", qc_status_name(item->before));
    }
    fputs(qc_status_name(item->status), terminal);
    print_line(terminal, item->reason ? ": " : "", qc_case_reason(results, item));
}

static void print_gate_cases(FILE *terminal, const qc_results *results) {
    size_t count = 0;
    for (size_t i = 0; i < results->count; i++) {
        if (qc_case_fails_gate(results, &results->cases[i]) && count++ < MAX_CASES) {
            print_case(terminal, results, &results->cases[i]);
        }
    }
    if (count > MAX_CASES) {
        fprintf(terminal, "    and %s more\n", qc_number(count - MAX_CASES).text);
    }
}

static void print_groups(FILE *terminal, const qc_results *results) {
    const json_t *groups = qc_results_member(results, "groups");
    for (size_t i = 0; i < json_array_size(groups) && i < MAX_GROUPS; i++) {
        const json_t *group = json_array_get(groups, i);
        fprintf(terminal, "  Group %zu, %s:", i + 1,
                qc_counted(qc_count_at(group, "cases"), "case").text);
        print_line(terminal, " ", qc_string_at(group, "title"));
        print_lines(terminal, "    ", json_object_get(group, "evidence"));
        print_owned_line(terminal, "    $ ",
                         qc_describe_command(results, "shrink", qc_string_at(group, "example")));
    }
    if (json_array_size(groups) > MAX_GROUPS) {
        fprintf(terminal, "  The report has %zu more.\n", json_array_size(groups) - MAX_GROUPS);
    }
}

static void print_heading(FILE *terminal, const qc_results *results) {
    print_owned_line(terminal, "", qc_describe_device(results));
    fprintf(terminal, "  %s in %.1f s:", qc_counted(results->count, "case").text,
            json_number_value(qc_results_member(results, "wall_seconds")));
    print_owned_line(terminal, " ", qc_describe_counts(results));
    print_lines(terminal, "  Problem: ", qc_results_member(results, "problems"));
    print_lines(terminal, "  Note: ", qc_results_member(results, "notes"));
}

void qc_print_summary(FILE *terminal, const qc_report *report) {
    for (size_t i = 0; i < report->count; i++) {
        const qc_results *results = report->devices[i];
        print_heading(terminal, results);
        print_verdict(terminal, "Conformance", qc_results_member(results, "conformance"));
        print_verdict(terminal, "Gate", qc_results_member(results, "gate"));
        print_gate_cases(terminal, results);
        print_groups(terminal, results);
        fputc('\n', terminal);
    }
}

static void print_changes(FILE *terminal, const qc_results *results, qc_change change) {
    static const char *const headings[] = {"", "Regressions", "Losses", "Slowdowns", "Fixes"};
    const json_t *against = qc_results_member(results, "against");
    size_t vanished = change == QC_CHANGE_LOSS ? qc_count_at(against, "vanished") : 0;
    size_t count = qc_count_at(against, qc_change_name(change)) + vanished;
    if (!count) {
        return;
    }
    fprintf(terminal, "  %s: %s\n", headings[change], qc_number(count).text);
    for (size_t i = 0; i < results->count; i++) {
        if (results->cases[i].change == change) {
            print_case(terminal, results, &results->cases[i]);
        }
    }
    const json_t *names = json_object_get(against, "vanished_names");
    for (size_t i = 0; vanished && i < json_array_size(names); i++) {
        fprintf(terminal, "    %s: missing from the new run\n",
                qc_string(json_array_get(names, i)));
    }
    if (vanished > json_array_size(names)) {
        fprintf(terminal, "    and %s more that are missing from the new run\n",
                qc_number(vanished - json_array_size(names)).text);
    }
}

int qc_render_diff(const qc_report *report, FILE *terminal) {
    for (size_t i = 0; i < report->count; i++) {
        const qc_results *results = report->devices[i];
        print_heading(terminal, results);
        for (qc_change change = 1; change < QC_CHANGE_COUNT; change++) {
            print_changes(terminal, results, change);
        }
        print_verdict(terminal, "Gate", qc_results_member(results, "gate"));
    }
    return qc_report_gate(report) == 1;
}
