#include "cases/name.h"

#include "cases/cost.h"
#include "cases/given/part.h"
#include "cases/op.h"
#include "cases/resize.h"
#include "cases/resize_check.h"
#include "cases/scheme_text.h"
#include "cases/schemes.h"
#include "ref/layout.h"
#include "util/text.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#define APPEND(error, ...) qc_append((error)->text, sizeof(error)->text, __VA_ARGS__)

static bool parse_op(const char *part, qc_spec *spec, qc_error *error) {
    qc_error_set(error, "there is no op \"%.40s\"; there are", part);
    for (const qc_case_op *const *op = qc_case_ops; *op; op++) {
        if (strcmp((*op)->name, part) == 0) {
            spec->op = *op;
            return true;
        }
        APPEND(error, " %s", (*op)->name);
    }
    return false;
}

static bool parse_kernel(const char *part, qc_spec *spec, qc_error *error) {
    for (uint32_t index = 0; index < spec->catalogue->kernel_count; index++) {
        const qc_kernel *kernel = spec->catalogue->kernels[index];
        if (kernel->op == spec->op->kernel_op && strcmp(kernel->name, part) == 0) {
            spec->kernel = kernel;
            return true;
        }
    }
    return qc_error_set(error,
                        "%s has no kernel \"%.60s\"; `qconform list '%s.*'` shows its kernels",
                        spec->op->name, part, spec->op->name);
}

static bool parse_layout(const char *word, qc_layout *layout, qc_error *error) {
    for (*layout = 0; *layout < QC_LAYOUT_COUNT; (*layout)++) {
        if (strcmp(qc_layout_name(*layout), word) == 0) {
            return true;
        }
    }
    qc_error_set(error, "there is no layout \"%.40s\"; there are", word);
    for (qc_layout known = 0; known < QC_LAYOUT_COUNT; known++) {
        APPEND(error, " %s", qc_layout_name(known));
    }
    return false;
}

static bool parse_layouts(char *part, qc_spec *spec, qc_error *error) {
    const bool three = spec->op->layout_count == 3;
    qc_layout *const layouts[] = {&spec->input_layout,
                                  three ? &spec->input_b_layout : &spec->output_layout,
                                  &spec->output_layout};
    uint32_t count = 0;
    for (; part && count < 2U + three; count++) {
        if (!parse_layout(strsep(&part, "-"), layouts[count], error)) {
            return false;
        }
    }
    if (part || count < spec->op->layout_count) {
        return qc_error_set(error, "%s takes the layouts %s", spec->op->name,
                            three ? "A-B-OUTPUT" : "INPUT-OUTPUT");
    }
    return true;
}

static bool parse_zero_point(const char *part, qc_zero_point *zero_point, qc_error *error) {
    const char *number = part + 2;
    char *end = NULL;
    const long value = strtol(number, &end, 10);
    if (end == number || *end != '\0' || value < INT8_MIN || value > UINT8_MAX ||
        zero_point->given) {
        return qc_error_set(
            error, "%.2s needs one zero point from -128 to 127, or to 255 for uint8, not \"%.40s\"",
            part, part);
    }
    *zero_point = (qc_zero_point){true, (int32_t)value};
    return true;
}

static bool refuse_option(const char *part, const qc_case_op *op, qc_error *error) {
    qc_error_set(error, "%s has no option \"%.40s\"; it has", op->name, part);
    for (qc_recipe recipe = 1; op->has_recipe && recipe < QC_RECIPE_COUNT; recipe++) {
        APPEND(error, " %s", qc_recipe_name(recipe));
    }
    for (uint32_t rest = op->schemes; rest != 0; rest &= rest - 1) {
        APPEND(error, " %s", qc_scheme_name(rest));
    }
    for (qc_option option = 0; option < QC_OPTION_COUNT; option++) {
        if (op->options & QC_BIT(option)) {
            APPEND(error, " %s", qc_option_name(option));
        }
    }
    for (qc_data data = 0; data < QC_DATA_COUNT; data++) {
        if ((op->data | QC_BIT(QC_DATA_RANDOM)) & QC_BIT(data)) {
            APPEND(error, " %s", qc_data_name(data));
        }
    }
    APPEND(error, "%s%s%s%s", op->has_input_zero_point ? " ziN" : "",
           op->layout_count == 3 ? " zbN" : "", op->has_output_zero_point ? " zoN" : "",
           op->tests_compiler ? "" : " fromSIZES viaSIZES");
    return false;
}

static bool refuse_pair(const char *first, const char *second, qc_error *error) {
    return qc_error_set(error, "\"%s\" and \"%s\" exclude each other", first, second);
}

static bool parse_option(const char *part, qc_spec *spec, qc_error *error) {
    const qc_case_op *op = spec->op;
    for (qc_option option = 0; option < QC_OPTION_COUNT; option++) {
        if (op->options & QC_BIT(option) && strcmp(part, qc_option_name(option)) == 0) {
            spec->options |= QC_BIT(option);
            return true;
        }
    }
    for (qc_data data = 0; data < QC_DATA_COUNT; data++) {
        if ((data == QC_DATA_RANDOM || op->data & QC_BIT(data)) &&
            strcmp(part, qc_data_name(data)) == 0) {
            const qc_data before = spec->data;
            spec->data = data;
            return before == QC_DATA_RANDOM || refuse_pair(qc_data_name(before), part, error);
        }
    }
    for (qc_recipe recipe = 1; op->has_recipe && recipe < QC_RECIPE_COUNT; recipe++) {
        if (strcmp(part, qc_recipe_name(recipe)) == 0) {
            const qc_recipe before = spec->recipe;
            spec->recipe = recipe;
            return before == QC_RECIPE_NONE || refuse_pair(qc_recipe_name(before), part, error);
        }
    }
    if (op->has_input_zero_point && strncmp(part, "zi", 2) == 0) {
        return parse_zero_point(part, &spec->input_zero_point, error);
    }
    if (op->has_output_zero_point && strncmp(part, "zo", 2) == 0) {
        return parse_zero_point(part, &spec->output_zero_point, error);
    }
    if (op->layout_count == 3 && strncmp(part, "zb", 2) == 0) {
        return parse_zero_point(part, &spec->input_b_zero_point, error);
    }
    if (!op->tests_compiler && qc_resize_is_part(part)) {
        return qc_resize_parse(part, spec, error);
    }
    if (!op->tests_compiler && strncmp(part, QC_GIVEN_PREFIX, strlen(QC_GIVEN_PREFIX)) == 0) {
        return qc_given_parse(part, spec, error);
    }
    bool found = false;
    return qc_schemes_parse(part, spec, &found, error) && (found || refuse_option(part, op, error));
}

static bool takes_layout(const qc_spec *spec, const char *verb, uint32_t mask, qc_layout layout,
                         qc_error *error) {
    if (mask & QC_BIT(layout)) {
        return true;
    }
    qc_error_set(error, "%s.%s never %s %s, only", spec->op->name, spec->kernel->name, verb,
                 qc_layout_name(layout));
    for (qc_layout other = 0; other < QC_LAYOUT_COUNT; other++) {
        if (mask & QC_BIT(other)) {
            APPEND(error, " %s", qc_layout_name(other));
        }
    }
    return false;
}

static bool takes_layouts(const qc_spec *spec, qc_error *error) {
    const qc_kernel *kernel = spec->kernel;
    return spec->op->layout_count == 0 ||
           (takes_layout(spec, "reads", kernel->input_layouts, spec->input_layout, error) &&
            (spec->op->layout_count < 3 || qc_spec_has(spec, QC_OPTION_CONSTANT_B) ||
             takes_layout(spec, "reads", kernel->input_layouts, spec->input_b_layout, error)) &&
            (qc_spec_has(spec, QC_OPTION_ACCUMULATORS) ||
             takes_layout(spec, "writes", kernel->output_layouts, spec->output_layout, error)));
}

static bool has_part(const char *rest, const char *what, qc_error *error) {
    if (!rest) {
        qc_error_set(error, "it ends before its %s", what);
    }
    return rest != NULL;
}

static bool parse_options(char *rest, qc_spec *spec, qc_error *error) {
    while (rest) {
        if (!parse_option(strsep(&rest, "."), spec, error)) {
            return false;
        }
    }
    return true;
}

static bool parse_parts(char *rest, qc_spec *spec, qc_error *error) {
    if (!parse_op(strsep(&rest, "."), spec, error) || !has_part(rest, "kernel", error) ||
        !parse_kernel(strsep(&rest, "."), spec, error)) {
        return false;
    }
    if (spec->op->layout_count > 0 &&
        (!has_part(rest, "layouts", error) || !parse_layouts(strsep(&rest, "."), spec, error))) {
        return false;
    }
    if (!has_part(rest, "shape", error) || !spec->op->parse(strsep(&rest, "."), spec, error)) {
        return false;
    }
    return parse_options(rest, spec, error) &&
           (!spec->op->normalize || spec->op->normalize(spec, error)) &&
           qc_schemes_normalize(spec, error) && takes_layouts(spec, error) &&
           qc_spec_within_limits(spec, error) && qc_resize_check(spec, error);
}

static bool to_lower_case(const char *name, char lowered[QC_NAME_CAPACITY], qc_error *error) {
    const size_t length = strlen(name);
    if (length >= QC_NAME_CAPACITY) {
        return qc_error_set(error, "it is longer than the limit of %d characters",
                            QC_NAME_CAPACITY - 1);
    }
    for (size_t index = 0; index <= length; index++) {
        lowered[index] = (char)tolower((unsigned char)name[index]);
    }
    const size_t valid = strspn(lowered, "abcdefghijklmnopqrstuvwxyz0123456789_-.");
    if (valid < length) {
        qc_error_set(error, "character %zu is none of a-z, 0-9, '_', '-' and '.'", valid + 1);
    }
    return valid == length;
}

bool qc_spec_parse(const qc_catalogue *catalogue, const char *name, qc_spec *spec,
                   qc_error *error) {
    char lowered[QC_NAME_CAPACITY];
    qc_error problem;
    *spec = (qc_spec){.catalogue = catalogue};
    if (to_lower_case(name, lowered, &problem) && parse_parts(lowered, spec, &problem)) {
        return true;
    }
    return qc_error_set(error, "bad case name \"%.160s\": %.320s", name, problem.text);
}

bool qc_spec_parse_options(const char *text, qc_spec *spec, qc_error *error) {
    char lowered[QC_NAME_CAPACITY];
    return to_lower_case(text, lowered, error) && parse_options(lowered, spec, error);
}

static void append_problem(const qc_spec *spec, char name[QC_NAME_CAPACITY]) {
    char shape[QC_SHAPE_CAPACITY];
    spec->op->print(spec, shape);
    qc_append_text(name, QC_NAME_CAPACITY, ".", shape);
    if (spec->recipe != QC_RECIPE_NONE) {
        qc_append_text(name, QC_NAME_CAPACITY, ".", qc_recipe_name(spec->recipe));
    }
    qc_schemes_print(spec, name);
    for (qc_option option = 0; option < QC_OPTION_COUNT; option++) {
        if (qc_spec_has(spec, option)) {
            qc_append_text(name, QC_NAME_CAPACITY, ".", qc_option_name(option));
        }
    }
    if (spec->data != QC_DATA_RANDOM) {
        qc_append_text(name, QC_NAME_CAPACITY, ".", qc_data_name(spec->data));
    }
    if (spec->input_zero_point.given) {
        qc_append_number(name, QC_NAME_CAPACITY, ".zi", spec->input_zero_point.value);
    }
    if (spec->input_b_zero_point.given) {
        qc_append_number(name, QC_NAME_CAPACITY, ".zb", spec->input_b_zero_point.value);
    }
    if (spec->output_zero_point.given) {
        qc_append_number(name, QC_NAME_CAPACITY, ".zo", spec->output_zero_point.value);
    }
    qc_resize_print(spec, name);
    if (spec->given.named) {
        qc_given_append(spec, name);
    }
}

void qc_spec_print_problem(const qc_spec *spec, char name[QC_NAME_CAPACITY]) {
    (void)snprintf(name, QC_NAME_CAPACITY, "%s", spec->op->name);
    append_problem(spec, name);
}

void qc_spec_print(const qc_spec *spec, char name[QC_NAME_CAPACITY]) {
    name[0] = '\0';
    qc_append_text(name, QC_NAME_CAPACITY, "", spec->op->name);
    qc_append_text(name, QC_NAME_CAPACITY, ".", spec->kernel->name);
    if (spec->op->layout_count > 0) {
        qc_append_text(name, QC_NAME_CAPACITY, ".", qc_layout_name(spec->input_layout));
        if (spec->op->layout_count == 3) {
            qc_append_text(name, QC_NAME_CAPACITY, "-", qc_layout_name(spec->input_b_layout));
        }
        qc_append_text(name, QC_NAME_CAPACITY, "-", qc_layout_name(spec->output_layout));
    }
    append_problem(spec, name);
}
