#include "reports/lists/regexes.h"

#include "reports/results/status.h"
#include "util/lines.h"
#include "util/memory.h"

#define PCRE2_CODE_UNIT_WIDTH 8
#include <pcre2.h>
#include <stdlib.h>
#include <string.h>

/* Backtracking steps for one name. A regex with a few `.*` in it takes some thousands. */
#define MATCH_LIMIT 200000

typedef struct regex {
    pcre2_code *code;
    char *path, *text, *reason;
    unsigned line;
    size_t matches;
} regex;

struct qc_regexes {
    regex *items;
    size_t count;
    size_t names_tried, names_matched;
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

static bool add_regex(void *user, qc_line *line, qc_error *error) {
    qc_regexes *regexes = user;
    cut_comment(line->text);
    if (!check_intent(line->text, error)) {
        return false;
    }
    if (regexes->count == QC_MAX_REGEXES) {
        return qc_error_set(error, "more than the limit of %d regexes", QC_MAX_REGEXES);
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
    regexes->items = qc_grow(regexes->items, regexes->count, sizeof(regex));
    regexes->items[regexes->count++] = (regex){
        .code = code,
        .path = qc_format("%s", line->path),
        .text = qc_format("%s", line->text),
        .reason = qc_format("listed in %s:%u", line->path, line->number),
        .line = line->number,
    };
    return true;
}

qc_regexes *qc_regexes_load(const char *const *paths, qc_error *error) {
    qc_regexes *regexes = qc_allocate(1, sizeof *regexes);
    regexes->match = qc_allocated(pcre2_match_data_create(1, NULL));
    regexes->limits = qc_allocated(pcre2_match_context_create(NULL));
    pcre2_set_match_limit(regexes->limits, MATCH_LIMIT);
    for (; paths && *paths; paths++) {
        if (!qc_lines_read(*paths, add_regex, regexes, error)) {
            qc_regexes_free(regexes);
            return NULL;
        }
    }
    return regexes;
}

void qc_regexes_free(qc_regexes *regexes) {
    if (!regexes) {
        return;
    }
    for (size_t i = 0; i < regexes->count; i++) {
        pcre2_code_free(regexes->items[i].code);
        free(regexes->items[i].path);
        free(regexes->items[i].text);
        free(regexes->items[i].reason);
    }
    pcre2_match_data_free(regexes->match);
    pcre2_match_context_free(regexes->limits);
    free(regexes->items);
    free(regexes);
}

static int run(const qc_regexes *regexes, const regex *item, const char *name) {
    return pcre2_match(item->code, (PCRE2_SPTR)name, PCRE2_ZERO_TERMINATED, 0, 0, regexes->match,
                       regexes->limits);
}

bool qc_regexes_try(qc_regexes *regexes, const char *name, const char **reason, qc_error *error) {
    *reason = NULL;
    for (size_t i = 0; i < regexes->count; i++) {
        regex *item = &regexes->items[i];
        int outcome = run(regexes, item, name);
        if (outcome >= 0) {
            item->matches++;
            *reason = *reason ? *reason : item->reason;
        } else if (outcome != PCRE2_ERROR_NOMATCH) {
            return qc_error_set(error, "%s:%u: the regex \"%.300s\" exceeds the match limit on %s",
                                item->path, item->line, item->text, name);
        }
    }
    regexes->names_tried++;
    regexes->names_matched += *reason != NULL;
    return true;
}

bool qc_regexes_match(const qc_regexes *regexes, const char *name) {
    for (size_t i = 0; i < regexes->count; i++) {
        if (run(regexes, &regexes->items[i], name) >= 0) {
            return true;
        }
    }
    return false;
}

void qc_regexes_list_unmatched(const qc_regexes *regexes, qc_list_lines *lines) {
    for (size_t i = 0; i < regexes->count; i++) {
        const regex *item = &regexes->items[i];
        if (!item->matches) {
            qc_list_lines_add(lines, item->path, item->line, item->text);
        }
    }
}

bool qc_regexes_list_matching_all(const qc_regexes *regexes, qc_list_lines *lines) {
    for (size_t i = 0; i < regexes->count; i++) {
        const regex *item = &regexes->items[i];
        if (item->matches && item->matches == regexes->names_tried) {
            qc_list_lines_add(lines, item->path, item->line, item->text);
        }
    }
    return regexes->names_tried && regexes->names_matched == regexes->names_tried;
}
