#include "reports/render/markdown.h"

#include "reports/render/commands.h"
#include "reports/render/describe.h"
#include "reports/render/statistics_text.h"
#include "reports/results/report.h"
#include "reports/results/verdict.h"
#include "reports/results/wording.h"
#include "util/memory.h"
#include "util/text.h"

#include <stdlib.h>
#include <string.h>

/* GitHub takes 65,536 characters. */
#define MAX_BYTES 60000
#define MAX_GROUPS 5
#define MAX_CASES 10
#define MAX_SENTENCES 10
#define MAX_SKIP_REASONS 3

/* "standard@1" mentions nobody, and must stay as it is to be pasted into a command. */
static bool ends_with_suite(const char *text) {
    static const char *const suites[] = {"smoke", "standard", "full"};
    size_t length = strlen(text);
    for (size_t i = 0; i < QC_COUNT(suites); i++) {
        if (length >= strlen(suites[i]) && !strcmp(text + length - strlen(suites[i]), suites[i])) {
            return true;
        }
    }
    return false;
}

static void print_text(FILE *file, const char *text) {
    /* A zero-width space keeps a name or a number from paging someone or linking an issue. */
    static const qc_escapes markdown = {.of = {['&'] = "&amp;",
                                               ['<'] = "&lt;",
                                               ['>'] = "&gt;",
                                               ['\\'] = "\\\\",
                                               ['`'] = "\\`",
                                               ['*'] = "\\*",
                                               ['_'] = "\\_",
                                               ['['] = "\\[",
                                               [']'] = "\\]",
                                               ['|'] = "&#124;",
                                               ['~'] = "\\~",
                                               ['$'] = "\\$",
                                               ['#'] = "\\#&#8203;",
                                               ['\n'] = " "}};
    char clipped[2000];
    snprintf(clipped, sizeof clipped, "%s", text);
    for (char *rest = clipped, *piece; (piece = strsep(&rest, "@"));) {
        qc_text_print_escaped(file, piece, &markdown);
        if (rest) {
            fputs(ends_with_suite(piece) ? "@" : "@&#8203;", file);
        }
    }
    fputs(strlen(text) >= sizeof clipped ? "…" : "", file);
}

static void print_owned(FILE *file, char *text) {
    print_text(file, text);
    free(text);
}

static void print_row(FILE *file, const qc_results *results) {
    fputs("| ", file);
    print_owned(file, qc_describe_device(&results->header));
    fprintf(file, " | **%s** | %s | ", qc_verdict_name(results->gate.kind),
            qc_verdict_name(results->conformance.kind));
    print_owned(file, qc_describe_counts(results));
    fputs(" |\n", file);
}

static void print_item(FILE *file, const char *label, const char *text) {
    fprintf(file, "- %s: ", label);
    print_text(file, text);
    fputc('\n', file);
}

static void print_items(FILE *file, const char *label, const qc_strings *sentences) {
    for (size_t i = 0; i < sentences->count && i < MAX_SENTENCES; i++) {
        print_item(file, label, sentences->items[i]);
    }
    if (sentences->count > MAX_SENTENCES) {
        fprintf(file, "- %s: the full report has %zu more.\n", label,
                sentences->count - MAX_SENTENCES);
    }
}

static void print_skips(FILE *file, const qc_results *results) {
    size_t left =
        results->status_counts[QC_STATUS_SKIP] + results->status_counts[QC_STATUS_UNEXPECTED_SKIP];
    for (size_t i = 0; i < results->coverage.skip_count && i < MAX_SKIP_REASONS; i++) {
        const qc_skip_reason *skip = &results->coverage.skips[i];
        char *label = qc_format("Skipped, %s", qc_counted(skip->cases, "case").text);
        print_item(file, label, qc_dictionary_text(&results->table.reasons, skip->reason));
        free(label);
        left -= skip->cases;
    }
    if (results->coverage.skip_count > MAX_SKIP_REASONS) {
        fprintf(file, "- Skipped, %s: other reasons\n", qc_counted(left, "case").text);
    }
}

static void print_groups(FILE *file, const qc_results *results) {
    if (!results->group_count) {
        return;
    }
    qc_ranked_group *ranked = qc_groups_rank(results);
    const bool marked = qc_gate_excuses_failures(results);
    fputs("\n| Cases | Failure group | Example |\n|--:|---|---|\n", file);
    for (size_t i = 0; i < results->group_count && i < MAX_GROUPS; i++) {
        const qc_group *group = ranked[i].group;
        fprintf(file, "| %s | ", qc_number(group->cases).text);
        print_text(file, group->title);
        fputs(group->checked ? "" : " (not checked)", file);
        if (marked) {
            char *share = qc_describe_gate_share(&ranked[i]);
            fprintf(file, ranked[i].failing ? " (**%s**)" : " (%s)", share);
            free(share);
        }
        if (group->message) {
            fputs(". Message: ", file);
            print_text(file, group->message);
        }
        fprintf(file, " | `%s` |\n", ranked[i].example);
    }
    if (results->group_count > MAX_GROUPS) {
        fprintf(file, "| | and %zu more | |\n", results->group_count - MAX_GROUPS);
    }
    char *command = qc_command_for_group(results, ranked).text;
    fprintf(file, "\nThe next step for the first example:\n\n    %s\n", command);
    free(command);
    free(ranked);
}

/* Those with this change; or with QC_RUN_CHANGE_NONE, those that fail the gate. */
static void print_cases(FILE *file, const qc_results *results, qc_run_change change,
                        const char *heading) {
    const qc_row *rows[MAX_CASES];
    const size_t count = qc_first_rows(results, change, rows, MAX_CASES);
    if (count) {
        fprintf(file, "\n| %s | Status | Reason |\n|---|---|---|\n", heading);
    }
    for (size_t i = 0; i < count && i < MAX_CASES; i++) {
        fprintf(file, "| `%s` | ", rows[i]->name);
        print_owned(file, qc_describe_status(rows[i]));
        fputs(" | ", file);
        print_text(file, qc_row_reason(&results->table, rows[i]));
        fputs(" |\n", file);
    }
    if (count > MAX_CASES) {
        fprintf(file, "| and %s more | | |\n", qc_number(count - MAX_CASES).text);
    }
}

static void print_comparison(FILE *file, const qc_results *results) {
    char *earlier = qc_describe_earlier_run(results->against);
    print_item(file, "Against", earlier);
    free(earlier);
    const qc_strings *names = &results->against->vanished_names;
    const size_t shown = names->count < MAX_CASES ? names->count : MAX_CASES;
    if (results->vanished) {
        fprintf(file, "- No longer selected: %s", qc_counted(results->vanished, "case").text);
        for (size_t i = 0; i < shown; i++) {
            fputs(i ? ", " : results->vanished > shown ? ", among them " : ": ", file);
            print_text(file, names->items[i]);
        }
        fputc('\n', file);
    }
}

static void print_section(FILE *file, const qc_results *results) {
    fputs("\n### ", file);
    print_owned(file, qc_describe_device(&results->header));
    fputs("\n\n", file);
    print_item(file, "Gate", results->gate.reason);
    print_item(file, "Conformance", results->conformance.reason);
    if (results->against) {
        print_comparison(file, results);
    }
    print_items(file, "Scope", qc_results_scope(results));
    print_items(file, "**Problem**", &results->problems);
    print_items(file, "**Note**", &results->notes);
    print_skips(file, results);
    print_groups(file, results);
    print_cases(file, results, QC_RUN_CHANGE_NONE, "Fails the gate");
    print_cases(file, results, QC_RUN_CHANGE_ADDED_FAILURE, "Added case, does not fail the gate");
    print_cases(file, results, QC_RUN_CHANGE_FIX, "Fixed");
    if (results->pipelines.count) {
        fputs("\nPipelines:\n\n", file);
        qc_print_statistics(file, results, "    ");
    }
}

/* Prints the part of each device that still fits, those that fail the gate first. */
static size_t print_parts(FILE *file, const qc_report *report, size_t limit,
                          void (*print)(FILE *, const qc_results *)) {
    size_t left_out = 0;
    for (int failing = 1; failing >= 0; failing--) {
        for (size_t i = 0; i < report->count; i++) {
            if ((report->devices[i]->gate.kind != QC_VERDICT_PASSED) != failing) {
                continue;
            }
            char *text = NULL;
            size_t size = 0;
            FILE *part = qc_allocated(open_memstream(&text, &size));
            print(part, report->devices[i]);
            fclose(part);
            if ((size_t)ftell(file) + size <= limit) {
                fputs(text, file);
            } else {
                left_out++;
            }
            free(text);
        }
    }
    return left_out;
}

bool qc_write_markdown(FILE *file, const void *content) {
    static const char *const outcomes[] = {"the gate passed", "the gate failed", "no case ran"};
    const qc_report *report = content;
    fprintf(file, "## qconform: %s\n\n", outcomes[qc_report_gate(report)]);
    char *lost = qc_describe_lost_devices(report);
    if (lost) {
        print_owned(file, lost);
        fputs(" That fails the gate.\n\n", file);
    }
    fputs("| Device | Gate | Conformance | Cases |\n|---|---|---|---|\n", file);
    size_t rows = print_parts(file, report, MAX_BYTES / 2, print_row);
    if (rows) {
        fprintf(file, "| and %zu more | | | |\n", rows);
    }
    size_t sections = print_parts(file, report, MAX_BYTES, print_section);
    if (sections) {
        fprintf(file, "\nThe details of %s did not fit here.\n",
                qc_counted(sections, "device").text);
    }
    fputs("\nThe full report is `index.html`.\n", file);
    return true;
}
