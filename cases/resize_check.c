#include "cases/resize_check.h"

#include "cases/case.h"
#include "cases/cost.h"
#include "cases/op.h"
#include "cases/resize.h"

static bool has_window(const qc_spec *spec) {
    return (qc_ref_op_of(spec->kernel->op)->uses & QC_USES_WINDOW) != 0;
}

static bool windows_equal(qc_window a, qc_window b) {
    return a.pad_before == b.pad_before && a.pad_after == b.pad_after;
}

static bool differ_in_sizes_alone(const qc_spec *spec, const qc_spec *other, qc_error *error) {
    qc_case a;
    qc_case b;
    qc_case_build(&a, spec);
    qc_case_build(&b, other);
    if (a.tensor_count != b.tensor_count) {
        return qc_error_set(error, "one of its shapes is too large to be resized");
    }
    for (uint32_t index = 0; index < a.tensor_count; index++) {
        const qc_tensor *one = &a.tensors[index];
        const qc_tensor *two = &b.tensors[index];
        if (one->role == QC_ROLE_CONSTANT &&
            (one->n != two->n || one->c != two->c || one->h != two->h || one->w != two->w)) {
            return qc_error_set(error, "resizing cannot change a constant, such as its %s",
                                a.labels[index]);
        }
    }
    for (uint32_t index = 0; index < a.stage_count; index++) {
        if (!windows_equal(a.stages[index].height, b.stages[index].height) ||
            !windows_equal(a.stages[index].width, b.stages[index].width)) {
            return qc_error_set(error, "resizing would change the trailing pads of stage %u",
                                index + 1);
        }
    }
    return true;
}

static bool check_shape(const qc_spec *spec, qc_resize resize, qc_error *error) {
    const qc_spec other = qc_spec_resized(spec, resize);
    const qc_shape *shape = &other.shape;
    for (int axis = 0; axis < 4; axis++) {
        if (spec->from.more[axis] < 0 || resize.more[axis] > spec->from.more[axis]) {
            return qc_error_set(error, "no size may be larger than that of from");
        }
        if (resize.more[axis] != 0 && axis < 4 - shape->rank) {
            return qc_error_set(error, "resizing cannot change the rank");
        }
    }
    if (resize.more[1] != 0 && has_window(spec)) {
        return qc_error_set(error, "resizing cannot change the channels of %s", spec->op->name);
    }
    if ((resize.more[1] != 0 || resize.more[2] != 0) && qc_spec_is_linear(spec)) {
        return qc_error_set(error, "resizing can change only the batch and the rows of a linear");
    }
    if (shape->batch < 1 || shape->input_channels < 1 || shape->height.output < 1 ||
        shape->width.output < 1 || shape->height.input < 1 || shape->width.input < 1) {
        return qc_error_set(error, "the sizes of via leave no output");
    }
    return qc_spec_within_limits(&other, error) && differ_in_sizes_alone(spec, &other, error);
}

bool qc_resize_check(const qc_spec *spec, qc_error *error) {
    const int32_t *more = spec->from.more;
    if (!spec->from.given) {
        return !spec->via.given || qc_error_set(error, "via goes with from");
    }
    if (spec->given.named) {
        return qc_error_set(error, "a case with values of its own cannot be resized");
    }
    if (!(more[0] | more[1] | more[2] | more[3])) {
        return qc_error_set(error, "from needs a size that is larger than the input's");
    }
    return check_shape(spec, spec->from, error) &&
           (!spec->via.given || check_shape(spec, spec->via, error));
}
