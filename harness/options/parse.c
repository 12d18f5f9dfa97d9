#include "harness/options/table.h"
#include "util/memory.h"
#include "util/text.h"

#include <ctype.h>
#include <errno.h>
#include <getopt.h>
#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

/* getopt_long's value for the first row; smaller ones mean other things. */
#define FIRST_ROW 256

/* Decimal digits up to `stop`, and nothing else. */
static bool read_number(const char *text, char stop, const qc_option_row *row, uint64_t *number) {
    char *end = NULL;
    errno = 0;
    *number = strtoull(text, &end, 10);
    return isdigit((unsigned char)*text) && errno == 0 && *end == stop && *number >= row->least &&
           *number <= row->most;
}

static bool read_seconds(const char *text, const qc_option_row *row, double *seconds,
                         qc_error *error) {
    char *end = NULL;
    *seconds = strtod(text, &end);
    return (*end == '\0' && *seconds > 0 && *seconds <= (double)row->most) ||
           qc_error_set(error, "--%s takes seconds above 0 and up to %" PRIu64 ", not \"%s\"",
                        row->name, row->most, text);
}

/* With a unit, since a bare 1500 could mean bytes or megabytes. */
static bool read_size(const char *text, const qc_option_row *row, uint64_t *bytes,
                      qc_error *error) {
    static const char units[] = "KMGT";
    char *end = NULL;
    const double number = isdigit((unsigned char)*text) ? strtod(text, &end) : 0;
    const char *unit = end && *end ? strchr(units, toupper((unsigned char)*end)) : NULL;
    const double size = unit ? ldexp(number, 10 * (int)(unit - units + 1)) : 0;
    if (!unit || size < 0x1p20 || size > 0x1p60 ||
        (end[1] && strcasecmp(end + 1, "B") != 0 && strcasecmp(end + 1, "i") != 0 &&
         strcasecmp(end + 1, "iB") != 0)) {
        return qc_error_set(
            error, "--%s takes a size of 1M or more with its unit, such as 1500M or 2G, not \"%s\"",
            row->name, text);
    }
    *bytes = (uint64_t)size;
    return true;
}

static bool read_shard(const char *text, const qc_option_row *row, qc_shard *shard,
                       qc_error *error) {
    uint64_t index = 0;
    uint64_t count = 0;
    if (!read_number(text, '/', row, &index) ||
        !read_number(strchr(text, '/') + 1, '\0', row, &count) || index > count) {
        return qc_error_set(error, "--%s takes I/N with 1 <= I <= N <= %" PRIu64 ", not \"%s\"",
                            row->name, row->most, text);
    }
    *shard = (qc_shard){.index = (uint32_t)index, .count = (uint32_t)count};
    return true;
}

static bool read_percentage(const char *text, const qc_option_row *row, qc_percentage *percentage,
                            qc_error *error) {
    char *end = NULL;
    *percentage = (qc_percentage){true, strtod(text, &end)};
    return (isdigit((unsigned char)*text) && (*end == '\0' || strcmp(end, "%") == 0) &&
            percentage->value <= 100) ||
           qc_error_set(error, "--%s takes a percentage from 0 to 100, not \"%s\"", row->name,
                        text);
}

static bool read_hash(const char *text, const qc_option_row *row, const char **hash,
                      qc_error *error) {
    *hash = text;
    return (strlen(text) == 16 && strspn(text, "0123456789abcdefABCDEF") == 16) ||
           qc_error_set(error, "--%s takes 16 hexadecimal digits, not \"%s\"", row->name, text);
}

/* `earlier` is the value that this option last had. */
static bool store(const qc_option_row *row, const char *text, const char **earlier,
                  qc_options *options, qc_error *error) {
    void *member = (char *)options + row->offset;
    if (row->kind == QC_VALUE_FLAG) {
        *(bool *)member = true;
        return true;
    }
    /* An unset shell variable, or a forgotten value, must not pass for a choice. */
    if (*text == '\0' || strncmp(text, "--", 2) == 0) {
        return qc_error_set(error, "--%s needs a value: %s", row->name, row->value);
    }
    if (row->kind != QC_VALUE_LIST && *earlier && strcmp(*earlier, text) != 0) {
        return qc_error_set(error, "--%s is given twice, as \"%s\" and as \"%s\"", row->name,
                            *earlier, text);
    }
    *earlier = text;
    switch (row->kind) {
    case QC_VALUE_NUMBER:
        return read_number(text, '\0', row, member) ||
               qc_error_set(error,
                            "--%s takes a whole number from %" PRIu64 " to %" PRIu64 ", not \"%s\"",
                            row->name, row->least, row->most, text);
    case QC_VALUE_SECONDS:
        return read_seconds(text, row, member, error);
    case QC_VALUE_SIZE:
        return read_size(text, row, member, error);
    case QC_VALUE_SHARD:
        return read_shard(text, row, member, error);
    case QC_VALUE_PERCENTAGE:
        return read_percentage(text, row, member, error);
    case QC_VALUE_HASH:
        return read_hash(text, row, member, error);
    case QC_VALUE_LIST:
        qc_strings_add(member, text);
        return true;
    default:
        *(const char **)member = text;
        return true;
    }
}

static bool refuse_option(const qc_command_row *command, int code, const char *word,
                          qc_error *error) {
    if (optopt >= FIRST_ROW) {
        const qc_option_row *row = &qc_option_rows[optopt - FIRST_ROW];
        return code == ':' ? qc_error_set(error, "--%s needs a value: %s", row->name, row->value)
                           : qc_error_set(error, "--%s takes no value", row->name);
    }
    char letter[] = {'-', (char)optopt, '\0'};
    return qc_error_set(error, "%s has no option %s; see `qconform %s --help`", command->name,
                        optopt ? letter : word, command->name);
}

static bool read_words(const qc_command_row *command, int argc, char **argv, qc_options *options,
                       qc_error *error) {
    struct option *known = qc_allocate(qc_option_row_count + 1, sizeof *known);
    const char **earlier = qc_allocate(qc_option_row_count, sizeof *earlier);
    for (size_t i = 0, count = 0; i < qc_option_row_count; i++) {
        const qc_option_row *row = &qc_option_rows[i];
        if (qc_command_takes(command, row)) {
            known[count++] =
                (struct option){.name = row->name,
                                .has_arg = row->value ? required_argument : no_argument,
                                .val = FIRST_ROW + (int)i};
        }
    }
    bool good = true;
    optind = 0;
    /* "-" hands arguments over in place, so options may follow them in any environment. */
    for (int code = 0; good && (code = getopt_long(argc, argv, "-:h", known, NULL)) != -1;) {
        if (code == 1) {
            qc_strings_add(&options->arguments, optarg);
        } else if (code == 'h') {
            options->help = true;
        } else if (code >= FIRST_ROW) {
            good = store(&qc_option_rows[code - FIRST_ROW], optarg, &earlier[code - FIRST_ROW],
                         options, error);
        } else {
            good = refuse_option(command, code, argv[optind - 1], error);
        }
    }
    for (int i = optind; good && i < argc; i++) {
        qc_strings_add(&options->arguments, argv[i]);
    }
    free(known);
    free(earlier);
    return good;
}

static bool check_backend_options(const qc_options *options, qc_error *error) {
    const qc_strings *list = &options->backend_options;
    for (size_t i = 0; i < list->count; i++) {
        const char *option = list->items[i];
        int key = (int)strcspn(option, "=");
        if (key == 0 || option[key] != '=') {
            return qc_error_set(error, "--backend-option takes KEY=VALUE, not \"%s\"", option);
        }
        /* Reports learn of these two from their own options. */
        if (!options->backend &&
            (strncmp(option, "fault=", 6) == 0 || strncmp(option, "shader-dir=", 11) == 0)) {
            return qc_error_set(error, "write --%s in place of --backend-option %s", option,
                                option);
        }
        const char *before = i > 0 ? list->items[i - 1] : option;
        if (strncmp(before, option, (size_t)key + 1) == 0 && strcmp(before, option) != 0) {
            return qc_error_set(error, "--backend-option is given twice, as %s and as %s", before,
                                option);
        }
    }
    return true;
}

static bool check_max_growth(const qc_command_row *command, const qc_options *options,
                             qc_error *error) {
    for (size_t i = 0; i < options->max_growth.count; i++) {
        const char *limit = options->max_growth.items[i];
        const char *equals = strrchr(limit, '=');
        const char *number = equals ? equals + 1 : limit;
        char *end = NULL;
        if (equals == limit || !isdigit((unsigned char)*number) ||
            !isfinite(strtod(number, &end)) || (*end != '\0' && strcmp(end, "%") != 0)) {
            return qc_error_set(
                error,
                "--max-growth takes PERCENT or NAME=PERCENT, as in Instructions=5, not \"%s\"",
                limit);
        }
    }
    return !options->max_growth.count || options->against ||
           !(command->groups & QC_GROUP_AGAINST) ||
           qc_error_set(error, "--max-growth needs --against OLD");
}

bool qc_options_parse(const qc_command_row *command, int argc, char **argv, qc_options *options,
                      qc_error *error) {
    *options = (qc_options){.command_line = (const char *const *)argv, .out = command->default_out};
    if (!read_words(command, argc - 1, argv + 1, options, error)) {
        return false;
    }
    if (options->help) {
        return true;
    }
    const qc_strings *arguments = &options->arguments;
    if (arguments->count > command->most_arguments) {
        return qc_error_set(error, "\"%s\" is one argument too many for: qconform %s %s",
                            arguments->items[command->most_arguments], command->name,
                            command->usage);
    }
    if (arguments->count + options->programs.count + options->data.count <
        command->least_arguments) {
        return qc_error_set(error, "an argument is missing from: qconform %s %s", command->name,
                            command->usage);
    }
    /* So that the order of options never matters. */
    qc_strings_sort(&options->caselists);
    qc_strings_sort(&options->shapes);
    qc_strings_sort(&options->shape_options);
    qc_strings_sort(&options->programs);
    qc_strings_sort(&options->data);
    qc_strings_sort(&options->backend_options);
    return check_backend_options(options, error) && check_max_growth(command, options, error);
}

void qc_options_free(qc_options *options) {
    qc_strings_free(&options->arguments);
    for (size_t i = 0; i < qc_option_row_count; i++) {
        if (qc_option_rows[i].kind == QC_VALUE_LIST) {
            qc_strings_free((void *)((char *)options + qc_option_rows[i].offset));
        }
    }
}

int qc_refuse(const qc_error *error) {
    qc_note("%s", error->text);
    return QC_EXIT_COULD_NOT_RUN;
}
