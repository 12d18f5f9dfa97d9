#include "reports/results/patterns.h"

#include "reports/lists/rows.h"
#include "reports/results/expectations.h"
#include "util/memory.h"

#define PCRE2_CODE_UNIT_WIDTH 8
#include <pcre2.h>
#include <stdlib.h>
#include <string.h>

/* Backtracking steps for one name. A pattern with a few `.*` in it takes some thousands. */
#define MATCH_LIMIT 200000

typedef struct pattern {
    pcre2_code *code;
    char *path, *text, *reason;
    unsigned line;
    bool matched;
} pattern;

struct qc_patterns {
    pattern *items;
    size_t count;
    pcre2_match_data *match;
    pcre2_match_context *limits;
};

/* Each of these is a valid regex that would silently match nothing. */
static bool check_intent(const char *text, qc_error *error) {
    const char *separator = strpbrk(text, ",;\t");
    if (separator && qc_status_parse(separator + 1) != QC_STATUS_COUNT) {
        return qc_error_set(error, "\"%.300s\" is a baseline's line; here a line is one regex",
                            text);
    }
    if (*text == '"' || strchr(",;", text[strlen(text) - 1])) {
        return qc_error_set(error, "%.300s has a spreadsheet's quotes or separators; remove them",
                            text);
    }
    return true;
}

/* No name has a blank in it, so what follows a blank and a # can only be a comment. */
static void cut_comment(char *text) {
    char *blank = text + strcspn(text, " \t");
    if (blank[strspn(blank, " \t")] == '#') {
        *blank = 0;
    }
}

static bool add_pattern(void *user, qc_line *line, qc_error *error) {
    qc_patterns *patterns = user;
    cut_comment(line->text);
    if (!check_intent(line->text, error)) {
        return false;
    }
    if (patterns->count == QC_MAX_PATTERNS) {
        return qc_error_set(error, "more than the limit of %d regexes", QC_MAX_PATTERNS);
    }
    int cause;
    PCRE2_SIZE offset;
    pcre2_code *code =
        pcre2_compile((PCRE2_SPTR)line->text, PCRE2_ZERO_TERMINATED, 0, &cause, &offset, NULL);
    if (!code) {
        PCRE2_UCHAR message[256];
        pcre2_get_error_message(cause, message, sizeof message);
        return qc_error_set(error, "bad regex \"%.300s\": %s, at character %zu", line->text,
                            message, offset + 1);
    }
    pcre2_jit_compile(code, PCRE2_JIT_COMPLETE);
    patterns->items = qc_grow(patterns->items, patterns->count, sizeof(pattern));
    patterns->items[patterns->count++] = (pattern){
        .code = code,
        .path = qc_format("%s", line->path),
        .text = qc_format("%s", line->text),
        .reason = qc_format("listed in %s:%u", line->path, line->number),
        .line = line->number,
    };
    return true;
}

qc_patterns *qc_patterns_load(const char *const *paths, qc_error *error) {
    qc_patterns *patterns = qc_allocate(1, sizeof *patterns);
    patterns->match = qc_allocated(pcre2_match_data_create(1, NULL));
    patterns->limits = qc_allocated(pcre2_match_context_create(NULL));
    pcre2_set_match_limit(patterns->limits, MATCH_LIMIT);
    for (; paths && *paths; paths++) {
        if (!qc_lines_read(*paths, add_pattern, patterns, error)) {
            qc_patterns_free(patterns);
            return NULL;
        }
    }
    return patterns;
}

void qc_patterns_free(qc_patterns *patterns) {
    if (!patterns) {
        return;
    }
    for (size_t i = 0; i < patterns->count; i++) {
        pcre2_code_free(patterns->items[i].code);
        free(patterns->items[i].path);
        free(patterns->items[i].text);
        free(patterns->items[i].reason);
    }
    pcre2_match_data_free(patterns->match);
    pcre2_match_context_free(patterns->limits);
    free(patterns->items);
    free(patterns);
}

static int run(const qc_patterns *patterns, const pattern *item, const char *name) {
    return pcre2_match(item->code, (PCRE2_SPTR)name, PCRE2_ZERO_TERMINATED, 0, 0, patterns->match,
                       patterns->limits);
}

bool qc_patterns_try(qc_patterns *patterns, const char *name, const char **reason,
                     qc_error *error) {
    *reason = NULL;
    for (size_t i = 0; i < patterns->count; i++) {
        pattern *item = &patterns->items[i];
        int outcome = run(patterns, item, name);
        if (outcome >= 0) {
            item->matched = true;
            *reason = *reason ? *reason : item->reason;
        } else if (outcome != PCRE2_ERROR_NOMATCH) {
            return qc_error_set(error, "%s:%u: the regex \"%.300s\" passes the match limit on %s",
                                item->path, item->line, item->text, name);
        }
    }
    return true;
}

bool qc_patterns_match(const qc_patterns *patterns, const char *name) {
    for (size_t i = 0; i < patterns->count; i++) {
        if (run(patterns, &patterns->items[i], name) >= 0) {
            return true;
        }
    }
    return false;
}

json_t *qc_unmatched_line(const char *path, unsigned number, const char *text) {
    return json_pack("{so si so}", "file", qc_text_json(path), "line", (int)number, "text",
                     qc_text_json(text));
}

void qc_patterns_list_unmatched(const qc_patterns *patterns, json_t *lines) {
    for (size_t i = 0; i < patterns->count; i++) {
        const pattern *item = &patterns->items[i];
        if (!item->matched) {
            json_array_append_new(lines, qc_unmatched_line(item->path, item->line, item->text));
        }
    }
}
