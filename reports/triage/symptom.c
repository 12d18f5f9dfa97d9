#include "reports/triage/symptom.h"

#include "reports/results/wording.h"
#include "util/text.h"

#include <ctype.h>
#include <string.h>

/* The runner puts these before the first run's reason. Release 1.0.0 stored nothing else of that
 * run. */
#define FLAKE_PREFACE " at first, but not on every rerun: "
#define DEPENDENCE_PREFACE "passes alone, but not after "

/* The built-in backend puts this and a name before an error of the compiler. */
#define MODULE_PREFACE "module "

/* An uncaught exception prints its type on one line, and its text on the next. */
#define LAST_LINES 2

static const char *first_reason(const qc_record *record, qc_symptom *symptom) {
    static const qc_status statuses[] = {QC_STATUS_CRASH, QC_STATUS_TIMEOUT};
    const char *reason = qc_or_empty(record->reason);
    const char *preface = strstr(reason, FLAKE_PREFACE);
    symptom->status = record->status == QC_STATUS_FLAKE ? QC_STATUS_FAIL : record->status;
    if (record->status == QC_STATUS_FLAKE && preface) {
        for (size_t i = 0; i < 2; i++) {
            if (strncmp(reason, qc_status_name(statuses[i]), (size_t)(preface - reason)) == 0) {
                symptom->status = statuses[i];
            }
        }
        return preface + strlen(FLAKE_PREFACE);
    }
    const char *colon = strstr(reason, ": ");
    const bool depends = strncmp(reason, DEPENDENCE_PREFACE, strlen(DEPENDENCE_PREFACE)) == 0;
    return record->needs_case && depends && colon ? colon + 2 : reason;
}

/* On one line, with single spaces. */
static void append_last_lines(char *text, const char *output) {
    const char *end = output + strlen(output);
    while (end > output && isspace((unsigned char)end[-1])) {
        end--;
    }
    const char *start = end;
    for (int lines = 0; start > output && (start[-1] != '\n' || ++lines < LAST_LINES);) {
        start--;
    }
    for (; start < end; start++) {
        const bool space = isspace((unsigned char)*start);
        if (!space || !isspace((unsigned char)start[1])) {
            qc_append(text, QC_SYMPTOM_CAPACITY, "%c", space ? ' ' : *start);
        }
    }
}

/* With # for each number and address, and for the names of the case and its module. */
static void append_without_numbers(char *key, const char *text, const char *name) {
    size_t length = strlen(key);
    while (*text && length + 1 < QC_SYMPTOM_CAPACITY) {
        size_t skipped = 0;
        if (name && *name && strncmp(text, name, strlen(name)) == 0) {
            skipped = strlen(name);
        } else if (strncmp(text, MODULE_PREFACE, strlen(MODULE_PREFACE)) == 0) {
            skipped = strlen(MODULE_PREFACE) + strcspn(text + strlen(MODULE_PREFACE), ": ");
        } else if (isdigit((unsigned char)text[*text == '-'])) {
            skipped = 1 + strspn(text + 1, "0123456789abcdefABCDEFx.");
        }
        key[length++] = (char)(skipped ? '#' : *text);
        text += skipped ? skipped : 1;
    }
    key[length] = '\0';
}

qc_symptom qc_record_symptom(const qc_record *record) {
    qc_symptom symptom = {.unsteady = record->status == QC_STATUS_FLAKE || record->needs_case,
                          .in_run = record->mismatch || record->phase == QC_PHASE_RUN};
    const char *reason = first_reason(record, &symptom);
    qc_append(symptom.key, sizeof symptom.key, "%s", qc_status_name(symptom.status));
    if (record->mismatch) {
        return symptom;
    }
    qc_append(symptom.message, sizeof symptom.message, "%s", reason);
    /* A process that ends itself says why. What it printed before any other signal is chance. */
    if (record->output && (strstr(reason, "(Aborted)") || strstr(reason, "worker exited"))) {
        qc_append(symptom.message, sizeof symptom.message, ", after printing: ");
        append_last_lines(symptom.message, record->output);
    }
    if (*symptom.message) {
        qc_append(symptom.key, sizeof symptom.key, " %s ", qc_or_empty(qc_record_phase(record)));
        append_without_numbers(symptom.key, symptom.message, record->name);
    }
    return symptom;
}

qc_symptom qc_row_symptom(const qc_table *table, const qc_row *row) {
    /* Details are on disk, and a plain mismatch needs none of them. */
    const char *reason = qc_row_reason(table, row);
    if (row->patterns && strncmp(reason, DEPENDENCE_PREFACE, strlen(DEPENDENCE_PREFACE)) != 0) {
        return qc_record_symptom(&(qc_record){.status = row->raw, .mismatch = &(qc_mismatch){0}});
    }
    qc_record details = qc_row_details(table, row);
    qc_record view = details;
    view.name = row->name;
    view.status = row->raw;
    view.reason = (char *)reason;
    const qc_symptom symptom = qc_record_symptom(&view);
    qc_record_free(&details);
    return symptom;
}

const char *qc_symptom_words(const qc_symptom *symptom) {
    if (symptom->status == QC_STATUS_FAIL) {
        return *symptom->message ? "Reported errors" : "Wrong results";
    }
    return symptom->status == QC_STATUS_CRASH ? "Crashes" : "Timeouts";
}
