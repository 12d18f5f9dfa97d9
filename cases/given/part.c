#include "cases/given/part.h"

#include "cases/schemes.h"
#include "util/text.h"

#include <ctype.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#define HASH_DIGITS 16

bool qc_given_parse(const char *text, qc_spec *spec, qc_error *error) {
    const char *digits = text + strlen(QC_GIVEN_PREFIX);
    char *end = NULL;
    bool good = !spec->given.named && strspn(digits, "0123456789abcdef") == HASH_DIGITS;
    spec->given = (qc_given_source){.named = true, .hash = strtoull(digits, &end, 16)};
    for (int axis = 0; good && axis < QC_GIVEN_AXES && (axis > 0 || *end); axis++) {
        good = *end == (axis == 0 ? '-' : 'x') && isdigit((unsigned char)end[1]);
        const long long origin = good ? strtoll(end + 1, &end, 10) : 0;
        good = good && origin <= QC_MAX_SIZE;
        spec->given.origin[axis] = (int32_t)origin;
    }
    return (good && !*end) ||
           qc_error_set(error, "\"%.100s\" is not how `qconform list --data DIR` names values",
                        text);
}

void qc_given_append(const qc_spec *spec, char name[QC_NAME_CAPACITY]) {
    static const int32_t start[QC_GIVEN_AXES];
    const int32_t *origin = spec->given.origin;
    qc_append(name, QC_NAME_CAPACITY, "." QC_GIVEN_PREFIX "%016" PRIx64, spec->given.hash);
    for (int axis = 0; memcmp(origin, start, sizeof start) != 0 && axis < QC_GIVEN_AXES; axis++) {
        qc_append(name, QC_NAME_CAPACITY, "%c%d", axis == 0 ? '-' : 'x', origin[axis]);
    }
}

int32_t qc_given_size(const qc_shape *shape, int axis) {
    const int32_t sizes[QC_GIVEN_AXES] = {shape->batch,
                                          shape->groups,
                                          shape->input_channels / shape->groups,
                                          shape->output_channels / shape->groups,
                                          shape->height.input,
                                          shape->width.input,
                                          shape->height.taps,
                                          shape->width.taps};
    return sizes[axis];
}

bool qc_given_part_keeps_groups(const qc_spec *spec) {
    const int axis = spec->op->has_filters ? QC_PART_INPUT_CHANNEL : QC_PART_COLUMN;
    const int32_t sizes[] = {spec->group_size, qc_whole_groups_multiple(spec->schemes, 0)};
    bool keeps = true;
    for (int index = 0; index < 2; index++) {
        const int32_t offset = sizes[index] ? spec->given.origin[axis] % sizes[index] : 0;
        keeps &= offset == 0 || offset + qc_given_size(&spec->shape, axis) <= sizes[index];
    }
    return keeps;
}

bool qc_given_part_fits(const qc_spec *spec, const qc_shape *whole) {
    bool fits = qc_given_part_keeps_groups(spec);
    for (int axis = 0; axis < QC_GIVEN_AXES; axis++) {
        fits &= spec->given.origin[axis] <=
                qc_given_size(whole, axis) - qc_given_size(&spec->shape, axis);
    }
    return fits;
}
