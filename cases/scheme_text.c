#include "cases/scheme_text.h"

#include "cases/kernel.h"
#include "cases/schemes.h"
#include "util/text.h"

#include <stdlib.h>
#include <string.h>

#define AXES "nchw"

/* In the order of their bits. */
static const struct {
    const char *facet, *sentence;
} known[QC_SCHEME_COUNT] = {
    {"uint8", "The activations are uint8."},
    {"uint8 input", "The input is uint8."},
    {"uint8 output", "The output is uint8."},
    {"symmetric", "The activations span -127 to 127."},
    {"uint8", "The weights are uint8."},
    {"tensor", "The weights have a zero point."},
    {"channel", "Each scale of the weights has a zero point."},
    {"symmetric", "The weights span -127 to 127."},
    {"tensor", "The weights have one scale."},
    {"int32", "The bias is an int32."},
    {"f32", "The output is fp32."},
    {"f16", "The output is fp16."},
    {"yes", "The output is clamped."},
    {"yes", "The second operand is broadcast."},
    {"int4", "The weights are signed, with 4 bits."},
    {"uint4", "The weights are unsigned, with 4 bits."},
    {"high first", "A byte's first weight is in its high bits."},
    {"group", "Each group of weights has a scale."},
    {"f16", "The weights' scales are fp16."},
    {"offset", "The weights have float offsets."},
    {"yes", "Each matrix of the batch has its own weights."},
    {"f32", "The input is fp32."},
    {"f16", "The input is fp16."},
    {"row", "Each row of the input has a scale."},
    {"block", "Each block of 32 inputs has a scale."},
    {"f16", "The activations' scales are fp16."},
    {"yes", "Some of the weights' scales are negative."},
};

/* For each group: its facet, and the value where the case has none of the group. */
static const struct {
    const char *key, *plain;
} group_facets[QC_SCHEME_GROUP_COUNT] = {{"input_scaling", "tensor"},
                                         {"float_output", "no"},
                                         {"activations", "int8"},
                                         {"weights", "int8"},
                                         {"weight_zero_points", "none"},
                                         {"weight_scales", "channel"},
                                         {"scale_type", "f32"},
                                         {"bias_type", "f32"},
                                         {"clamp", "no"},
                                         {"broadcast", "no"},
                                         {"nibble_order", "low first"},
                                         {"batched_weights", "no"},
                                         {"activation_scale_type", "f32"},
                                         {"signed_scales", "no"}};

static bool parse_axes(const char *part, qc_spec *spec, qc_error *error) {
    const char *axes = part + strlen(qc_scheme_name(QC_SCHEME_BROADCAST));
    if (axes[0] != '-' || axes[1] == '\0' || axes[1 + strspn(axes + 1, AXES)] != '\0') {
        return qc_error_set(
            error, "\"%.40s\" needs the axes on which b has size 1, as in bcast-nhw", part);
    }
    while (*++axes) {
        spec->broadcast_axes |= QC_BIT(strchr(AXES, *axes) - AXES);
    }
    return true;
}

static bool parse_group_size(const char *part, qc_spec *spec, qc_error *error) {
    char *end = NULL;
    const long size = strtol(part + strlen(qc_scheme_name(QC_SCHEME_WEIGHT_GROUPS)), &end, 10);
    if (*end != '\0' || size < 1 || size > QC_GREATEST_GROUP || size % QC_GROUP_STEP != 0 ||
        spec->group_size != 0) {
        return qc_error_set(error, "group needs one size, a multiple of %d up to %d, not \"%.40s\"",
                            QC_GROUP_STEP, QC_GREATEST_GROUP, part);
    }
    spec->group_size = (int32_t)size;
    return true;
}

bool qc_schemes_parse(const char *part, qc_spec *spec, bool *found, qc_error *error) {
    for (uint32_t scheme = 1; scheme < QC_BIT(QC_SCHEME_COUNT); scheme *= 2) {
        const char *name = qc_scheme_name(scheme);
        const bool has_axes = scheme == QC_SCHEME_BROADCAST;
        const bool has_size = scheme == QC_SCHEME_WEIGHT_GROUPS;
        if (spec->op->schemes & scheme &&
            strncmp(part, name, strlen(name) + !(has_axes || has_size)) == 0) {
            *found = true;
            spec->schemes |= scheme;
            return (!has_axes || parse_axes(part, spec, error)) &&
                   (!has_size || parse_group_size(part, spec, error));
        }
    }
    return true;
}

static void print_axes(const qc_spec *spec, char text[sizeof AXES]) {
    for (uint32_t axis = 0; axis < 4; axis++) {
        if (spec->broadcast_axes & QC_BIT(axis)) {
            *text++ = AXES[axis];
        }
    }
    *text = '\0';
}

void qc_schemes_print(const qc_spec *spec, char name[QC_NAME_CAPACITY]) {
    for (uint32_t rest = spec->schemes; rest != 0; rest &= rest - 1) {
        qc_append_text(name, QC_NAME_CAPACITY, ".", qc_scheme_name(rest));
        if ((rest & -rest) == QC_SCHEME_BROADCAST) {
            char axes[sizeof AXES];
            print_axes(spec, axes);
            qc_append_text(name, QC_NAME_CAPACITY, "-", axes);
        } else if ((rest & -rest) == QC_SCHEME_WEIGHT_GROUPS) {
            qc_append_number(name, QC_NAME_CAPACITY, "", spec->group_size);
        }
    }
}

static const char *rounding_name(const qc_kernel *kernel) {
    if (kernel->rounding & QC_ROUNDING_AFTER_ZERO_POINT) {
        return "after the zero point";
    }
    if (kernel->rounding & QC_ROUNDING_TWICE) {
        return "fixed point, twice";
    }
    return qc_kernel_scales_in_fixed_point(kernel) ? "fixed point, once" : NULL;
}

void qc_schemes_facets(const qc_spec *spec, qc_facets facets) {
    const uint32_t shown = (qc_kernel_schemes(spec->kernel) | spec->schemes) & spec->op->schemes &
                           ~qc_schemes_meaningless(spec, spec->schemes);
    for (size_t index = 0; qc_scheme_groups[index]; index++) {
        const uint32_t scheme = spec->schemes & qc_scheme_groups[index];
        /* A dynquant's scales are its results, and it has a facet of its own for them. */
        if (shown & qc_scheme_groups[index] && (index > 0 || spec->op->has_filters)) {
            facets.sink(facets.user, group_facets[index].key,
                        scheme ? known[__builtin_ctz(scheme)].facet : group_facets[index].plain);
        }
    }
    if (spec->schemes & QC_SCHEME_BROADCAST) {
        char axes[sizeof AXES];
        print_axes(spec, axes);
        facets.sink(facets.user, "broadcast_axes", axes);
    }
    if (rounding_name(spec->kernel)) {
        facets.sink(facets.user, "rounding", rounding_name(spec->kernel));
    }
}

void qc_schemes_describe(const qc_spec *spec, char description[QC_DESCRIPTION_CAPACITY]) {
    for (uint32_t rest = spec->schemes; rest != 0; rest &= rest - 1) {
        qc_append(description, QC_DESCRIPTION_CAPACITY, " %s", known[__builtin_ctz(rest)].sentence);
    }
}
