/* summary.md, which has to fit a pull request's comment. */
#include "reports/render/formats.h"
#include "reports/results/wording.h"
#include "util/memory.h"

#include <stdlib.h>
#include <string.h>

/* GitHub takes 65,536 characters. */
#define MAX_BYTES 60000
#define MAX_GROUPS 5
#define MAX_CASES 10
#define MAX_SKIP_REASONS 3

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
    static const char own_at[] = "standard@";
    char clipped[600];
    snprintf(clipped, sizeof clipped, "%s", text);
    for (char *rest = clipped, *piece; (piece = strsep(&rest, "@"));) {
        qc_text_print_escaped(file, piece, &markdown);
        if (rest) {
            size_t end = (size_t)(rest - clipped);
            size_t size = strlen(own_at);
            fputs(end >= size && !strncmp(text + end - size, own_at, size) ? "@" : "@&#8203;",
                  file);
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
    print_owned(file, qc_describe_device(results));
    fprintf(file, " | **%s** | %s | ", qc_string_at(qc_results_member(results, "gate"), "verdict"),
            qc_string_at(qc_results_member(results, "conformance"), "verdict"));
    print_owned(file, qc_describe_counts(results));
    fputs(" |\n", file);
}

static void print_item(FILE *file, const char *label, const char *text) {
    fprintf(file, "- %s: ", label);
    print_text(file, text);
    fputc('\n', file);
}

static void print_items(FILE *file, const char *label, const json_t *sentences) {
    for (size_t i = 0; i < json_array_size(sentences) && i < MAX_CASES; i++) {
        print_item(file, label, qc_string(json_array_get(sentences, i)));
    }
}

static void print_skips(FILE *file, const qc_results *results) {
    const json_t *skips = json_object_get(qc_results_member(results, "coverage"), "skips");
    for (size_t i = 0; i < json_array_size(skips) && i < MAX_SKIP_REASONS; i++) {
        const json_t *skip = json_array_get(skips, i);
        char *label = qc_format("Skipped, %s", qc_counted(qc_count_at(skip, "cases"), "case").text);
        print_item(file, label, qc_string_at(skip, "reason"));
        free(label);
    }
}

static void print_groups(FILE *file, const qc_results *results) {
    const json_t *groups = qc_results_member(results, "groups");
    if (!json_array_size(groups)) {
        return;
    }
    fputs("\n| Cases | Failure group | Example |\n|--:|---|---|\n", file);
    for (size_t i = 0; i < json_array_size(groups) && i < MAX_GROUPS; i++) {
        const json_t *group = json_array_get(groups, i);
        fprintf(file, "| %s | ", qc_number(qc_count_at(group, "cases")).text);
        print_text(file, qc_string_at(group, "title"));

        fprintf(file, " | `%s` |\n", qc_string_at(group, "example"));
    }
    if (json_array_size(groups) > MAX_GROUPS) {
        fprintf(file, "| | and %zu more | |\n", json_array_size(groups) - MAX_GROUPS);
    }
    char *command =
        qc_describe_command(results, "shrink", qc_string_at(json_array_get(groups, 0), "example"));
    fprintf(file, "\nTo reduce the first example:\n\n    %s\n", command);
    free(command);
}

static void print_cases(FILE *file, const qc_results *results, bool fixes) {
    size_t count = 0;
    for (size_t i = 0; i < results->count; i++) {
        const qc_case *item = &results->cases[i];
        bool wanted = fixes ? item->change == QC_CHANGE_FIX : qc_case_fails_gate(results, item);
        if (!wanted || count++ >= MAX_CASES) {
            continue;
        }
        if (count == 1) {
            fprintf(file, "\n| %s | Status | Reason |\n|---|---|---|\n",
                    fixes ? "Fixed" : "Fails the gate");
        }
        fprintf(file, "| `%s` | %s", item->name, qc_status_name(item->status));
        if (item->change) {
            fprintf(file, " (%s, was %s)", qc_change_name(item->change),
                    qc_status_name(item->before));
        }
        fputs(" | ", file);
        print_text(file, qc_case_reason(results, item));
        fputs(" |\n", file);
    }
    if (count > MAX_CASES) {
        fprintf(file, "| and %s more | | |\n", qc_number(count - MAX_CASES).text);
    }
}

static void print_section(FILE *file, const qc_results *results) {
    fputs("\n### ", file);
    print_owned(file, qc_describe_device(results));
    fputs("\n\n", file);
    print_item(file, "Gate", qc_string_at(qc_results_member(results, "gate"), "reason"));
    print_item(file, "Conformance",
               qc_string_at(qc_results_member(results, "conformance"), "reason"));
    print_items(file, "**Problem**", qc_results_member(results, "problems"));
    print_items(file, "**Note**", qc_results_member(results, "notes"));
    print_skips(file, results);
    print_groups(file, results);
    print_cases(file, results, false);
    print_cases(file, results, true);
}

/* Prints the part of each device that still fits, those that fail the gate first. */
static size_t print_parts(FILE *file, const qc_report *report, size_t limit,
                          void (*print)(FILE *, const qc_results *)) {
    size_t left_out = 0;
    for (int failing = 1; failing >= 0; failing--) {
        for (size_t i = 0; i < report->count; i++) {
            if ((qc_report_gate(&(qc_report){&report->devices[i], 1, NULL}) == 1) != failing) {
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
    fprintf(file, "## qconform: %s\n\n| Device | Gate | Conformance | Cases |\n|---|---|---|---|\n",
            outcomes[qc_report_gate(report)]);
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
