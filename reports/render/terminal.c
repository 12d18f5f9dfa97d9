#include "reports/render/terminal.h"

#include "reports/render/commands.h"
#include "reports/render/describe.h"
#include "reports/render/statistics_text.h"
#include "reports/results/verdict.h"
#include "reports/results/wording.h"
#include "util/text.h"

#include <stdlib.h>

#define MAX_GROUPS 5
#define MAX_CASES 5

static const char *const change_headings[QC_RUN_CHANGE_COUNT] = {
    [QC_RUN_CHANGE_REGRESSION] = "Regressions",
    [QC_RUN_CHANGE_LOSS] = "Losses",
    [QC_RUN_CHANGE_SLOWDOWN] = "Slowdowns",
    [QC_RUN_CHANGE_FIX] = "Fixes",
    [QC_RUN_CHANGE_ADDED_FAILURE] = "Failures among added cases (they do not fail the gate)",
};

static void print_line(FILE *terminal, const char *start, const char *text) {
    fputs(start, terminal);
    qc_text_print(terminal, text);
    fputc('\n', terminal);
}

static void print_owned_line(FILE *terminal, const char *start, char *text) {
    print_line(terminal, start, text);
    free(text);
}

static void print_lines(FILE *terminal, const char *start, const qc_strings *sentences) {
    for (size_t i = 0; i < sentences->count; i++) {
        print_line(terminal, start, sentences->items[i]);
    }
}

static void print_verdict(FILE *terminal, const char *label, const qc_verdict *verdict) {
    fprintf(terminal, "  %s: %s.", label, qc_verdict_name(verdict->kind));
    print_line(terminal, " ", verdict->reason);
}

static void print_case(FILE *terminal, const qc_table *table, const qc_row *row) {
    fprintf(terminal, "    %s: ", row->name);
    if (row->change == QC_RUN_CHANGE_SLOWDOWN) {
        qc_record details = qc_row_details(table, row);
        fprintf(terminal, "%.1f us -> %.1f us\n", row->median_before * 1e6,
                details.timing ? details.timing->median * 1e6 : 0);
        qc_record_free(&details);
        return;
    }
    if (row->change && row->change != QC_RUN_CHANGE_ADDED_FAILURE) {
        fprintf(terminal, "%s -> ", qc_status_name(row->before));
    }
    fputs(qc_status_name(row->status), terminal);
    print_line(terminal, row->reason ? ": " : "", qc_row_reason(table, row));
}

/* The first few with this change; or with QC_RUN_CHANGE_NONE, of those that fail the gate. */
static void print_first_cases(FILE *terminal, const qc_results *results, qc_run_change change) {
    const qc_row *rows[MAX_CASES];
    const size_t count = qc_first_rows(results, change, rows, MAX_CASES);
    for (size_t i = 0; i < count && i < MAX_CASES; i++) {
        print_case(terminal, &results->table, rows[i]);
    }
    if (count > MAX_CASES) {
        fprintf(terminal, "    and %s more\n", qc_number(count - MAX_CASES).text);
    }
}

static void print_vanished(FILE *terminal, const qc_results *results, size_t most) {
    const qc_strings *names = &results->against->vanished_names;
    const size_t shown = names->count < most ? names->count : most;
    for (size_t i = 0; i < shown; i++) {
        fputs("    ", terminal);
        qc_text_print(terminal, names->items[i]);
        fputs(": missing from the new run\n", terminal);
    }
    if (results->vanished > shown) {
        fprintf(terminal, "    %s %s missing from the new run\n",
                qc_counted(results->vanished - shown, shown ? "more case" : "case").text,
                results->vanished - shown == 1 ? "is" : "are");
    }
}

static void print_groups(FILE *terminal, const qc_results *results) {
    qc_ranked_group *ranked = qc_groups_rank(results);
    const bool marked = qc_gate_excuses_failures(results);
    for (size_t i = 0; i < results->group_count && i < MAX_GROUPS; i++) {
        const qc_group *group = ranked[i].group;
        char *share = qc_describe_gate_share(&ranked[i]);
        fprintf(terminal, "  Group %zu, %s%s%s:", (size_t)(group - results->groups) + 1,
                qc_counted(group->cases, "case").text, marked ? ", " : "", marked ? share : "");
        free(share);
        print_line(terminal, " ", group->title);
        if (group->message) {
            print_line(terminal, "    Message: ", group->message);
        }
        print_lines(terminal, "    ", &group->evidence);
        print_owned_line(terminal, "    $ ", qc_command_for_group(results, &ranked[i]).text);
    }
    if (results->group_count > MAX_GROUPS) {
        fprintf(terminal, "  The report has %s.\n",
                qc_counted(results->group_count - MAX_GROUPS, "more group").text);
    }
    free(ranked);
}

static void print_lost_devices(FILE *terminal, const qc_report *report, const char *end) {
    char *sentence = qc_describe_lost_devices(report);
    if (sentence) {
        print_owned_line(terminal, "The run's gate failed. ", sentence);
        fputs(end, terminal);
    }
}

static void print_heading(FILE *terminal, const qc_results *results) {
    print_owned_line(terminal, "", qc_describe_device(&results->header));
    fprintf(terminal, "  %s in %.1f s:", qc_counted(results->table.count, "case").text,
            results->wall_seconds);
    print_owned_line(terminal, " ", qc_describe_counts(results));
    if (results->against) {
        print_owned_line(terminal, "  Against: ", qc_describe_earlier_run(results->against));
    }
    print_lines(terminal, "  Problem: ", &results->problems);
    print_lines(terminal, "  Note: ", &results->notes);
}

/* Gives whether there is any such change. */
static bool print_change_heading(FILE *terminal, const qc_results *results, qc_run_change change) {
    size_t count = results->change_counts[change];
    count += change == QC_RUN_CHANGE_LOSS ? results->vanished : 0;
    if (count) {
        fprintf(terminal, "  %s: %s\n", change_headings[change], qc_number(count).text);
    }
    return count > 0;
}

void qc_report_print(const qc_report *report, const char *folder, FILE *terminal) {
    for (size_t i = 0; i < report->count; i++) {
        const qc_results *results = report->devices[i];
        print_heading(terminal, results);
        print_verdict(terminal, "Conformance", &results->conformance);
        print_verdict(terminal, "Gate", &results->gate);
        print_first_cases(terminal, results, QC_RUN_CHANGE_NONE);
        if (results->vanished) {
            print_vanished(terminal, results, MAX_CASES);
        }
        print_lines(terminal, "  ", qc_results_scope(results));
        if (print_change_heading(terminal, results, QC_RUN_CHANGE_ADDED_FAILURE)) {
            print_first_cases(terminal, results, QC_RUN_CHANGE_ADDED_FAILURE);
        }
        qc_print_statistics(terminal, results, "  ");
        print_groups(terminal, results);
        if (results->explain_seconds_wanted > 0) {
            fputs("  The experiments ran out of time before every group was checked.\n", terminal);
        }
        fputc('\n', terminal);
    }
    print_lost_devices(terminal, report, "\n");
    char *explain = qc_command_to_explain(report, folder);
    if (explain) {
        print_owned_line(terminal, "Next: ", explain);
    }
    fputs("Report: ", terminal);
    qc_text_print(terminal, folder);
    fputs("/index.html\n", terminal);
}

static void print_changes(FILE *terminal, const qc_results *results, qc_run_change change) {
    if (!print_change_heading(terminal, results, change)) {
        return;
    }
    for (size_t i = 0; i < results->table.count; i++) {
        if (results->table.rows[i].change == change) {
            print_case(terminal, &results->table, &results->table.rows[i]);
        }
    }
    if (change == QC_RUN_CHANGE_LOSS && results->vanished) {
        print_vanished(terminal, results, SIZE_MAX);
    }
}

int qc_render_diff(const qc_report *report, FILE *terminal) {
    for (size_t i = 0; i < report->count; i++) {
        const qc_results *results = report->devices[i];
        print_heading(terminal, results);
        for (qc_run_change change = 1; change < QC_RUN_CHANGE_COUNT; change++) {
            print_changes(terminal, results, change);
        }
        qc_print_statistics(terminal, results, "  ");
        print_verdict(terminal, "Gate", &results->gate);
        print_lines(terminal, "  ", &results->gate.scope.sentences);
    }
    print_lost_devices(terminal, report, "");
    return qc_report_gate(report);
}
