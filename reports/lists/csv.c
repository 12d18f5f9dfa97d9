#include "reports/lists/csv.h"

#include <string.h>
#include <strings.h>

#define BLANKS " \t"
#define SEPARATORS ",;\t"

typedef struct name_reader {
    qc_csv_sink *sink;
    void *user;
} name_reader;

/* Cuts the next field off the line. Past the end, fields are empty. NULL for a stray quote. */
static char *next_field(char **rest) {
    char *field = *rest + strspn(*rest, " ");
    char *end;
    char *after;
    if (*field == '"') {
        end = strchr(++field, '"');
        if (!end) {
            return NULL;
        }
        after = end + 1 + strspn(end + 1, " ");
        if (*after && !strchr(SEPARATORS, *after)) {
            return NULL;
        }
    } else {
        after = end = field + strcspn(field, SEPARATORS);
    }
    *rest = *after ? after + 1 : after;
    while (end > field && end[-1] == ' ') {
        end--;
    }
    *end = 0;
    return field + strspn(field, " ");
}

static bool is_one_of(const char *text, const char *const *words) {
    for (; *words; words++) {
        if (strcasecmp(text, *words) == 0) {
            return true;
        }
    }
    return false;
}

/* No case has such a name, so a header may stand anywhere, as it does in joined files. */
static bool is_header(const char *name, const char *status) {
    static const char *const names[] = {
        "name",      "names",     "case",      "cases",     "test",      "tests", "testcase",
        "test case", "case name", "test name", "case_name", "test_name", NULL};
    static const char *const statuses[] = {"status", "result", "expected", "expectation", NULL};
    return is_one_of(name, names) || (!strchr(name, '.') && is_one_of(status, statuses));
}

/* Like a Pass in a baseline, none of deqp-runner's other statuses expects a failure. */
static qc_status parse_status(const char *text) {
    static const char *const others[] = {"Warn",
                                         "UnexpectedPass",
                                         "UnexpectedImprovement(Warn)",
                                         "UnexpectedImprovement(Fail)",
                                         "UnexpectedImprovement(Crash)",
                                         "UnexpectedImprovement(Timeout)",
                                         NULL};
    return is_one_of(text, others) ? QC_STATUS_PASS : qc_status_parse(text);
}

static void cut_comment(char *text) {
    for (char *at = text + 1; (at = strchr(at, '#')); at++) {
        if (strchr(BLANKS SEPARATORS, at[-1])) {
            *at = 0;
            return;
        }
    }
}

static bool take_row(void *user, qc_line *line, qc_error *error) {
    const name_reader *reader = user;
    char *rest = line->text;
    /* Spreadsheets quote a comment that has a comma in it, and may say which separator they use. */
    if (strncmp(rest, "\"#", 2) == 0 || (strncmp(rest, "sep=", 4) == 0 && strlen(rest) <= 5)) {
        return true;
    }
    cut_comment(rest);
    char *name = next_field(&rest);
    rest += strspn(rest, BLANKS);
    const char *status = name ? next_field(&rest) : NULL;
    if (!status) {
        return qc_error_set(error, "a quote does not enclose a whole field");
    }
    bool more = rest[strspn(rest, SEPARATORS " \"")] != 0;
    if (is_header(name, status) || (!*name && !*status && !more)) {
        return true;
    }
    if (!*name) {
        return qc_error_set(error, "the first field is empty; expected a case's name");
    }
    if (strpbrk(name, " \"")) {
        return qc_error_set(error, "\"%.300s\" is not one name; expected name or name,Status",
                            name);
    }
    line->text = name;
    qc_status parsed = parse_status(status);
    if (parsed == QC_STATUS_COUNT && (*status || more)) {
        return qc_error_set(error, "\"%.300s\" is not a status, such as Pass, Fail or Crash",
                            status);
    }
    /* Another case after the status would be dropped unseen. */
    if (rest[strspn(rest, SEPARATORS " \"0123456789.eE+-")]) {
        return qc_error_set(
            error, "only seconds or a # comment may follow the status, not \"%.300s\"", rest);
    }
    return reader->sink(reader->user, line, parsed, error);
}

bool qc_csv_read(const char *path, qc_csv_sink *sink, void *user, qc_error *error) {
    name_reader reader = {sink, user};
    return qc_lines_read(path, take_row, &reader, error);
}
