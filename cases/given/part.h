/* The part of a folder's tensors that a case runs: all of them, until it is shrunk. */
#ifndef QC_CASES_GIVEN_PART_H
#define QC_CASES_GIVEN_PART_H

#include "cases/case.h"
#include "cases/op.h"

/* What a name's last option starts with. */
#define QC_GIVEN_PREFIX "data-"

/* The axes of a part. Channels are counted within a group. A linear's rows are the columns, and its
 * depth is the input channels. */
enum {
    QC_PART_BATCH,
    QC_PART_GROUP,
    QC_PART_INPUT_CHANNEL,
    QC_PART_OUTPUT_CHANNEL,
    QC_PART_ROW,
    QC_PART_COLUMN,
    QC_PART_TAP_ROW,
    QC_PART_TAP_COLUMN
};

/* Rows and columns are those of the input. */
int32_t qc_given_size(const qc_shape *shape, int axis);

/* "data-HASH", or "data-HASH-ORIGIN" for a part that does not start at the first element. */
bool qc_given_parse(const char *text, qc_spec *spec, qc_error *error);
void qc_given_append(const qc_spec *spec, char name[QC_NAME_CAPACITY]);

/* Whether it starts where a group or a block of a row starts, or else lies within one. */
bool qc_given_part_keeps_groups(const qc_spec *spec);

/* Whether the spec's part does that, and lies within the tensors of that shape. */
bool qc_given_part_fits(const qc_spec *spec, const qc_shape *whole);

/* In place of the op's `fill`, for a spec that has its values attached. */
void qc_given_fill(qc_case *built);

/* Offers smaller parts, so that every value stays one of the user's. */
void qc_given_shrink(const qc_spec *spec, qc_shrinker shrinker);

#endif
