#include "cases/shrink.h"

#include "cases/given/part.h"
#include "cases/resize.h"
#include "cases/schemes.h"
#include "cases/support.h"

void qc_shrinker_offer(qc_shrinker shrinker, qc_spec candidate) {
    if (qc_spec_is_runnable(&candidate)) {
        shrinker.sink(shrinker.user, &candidate);
    }
}

static void drop_options(const qc_spec *spec, qc_shrinker shrinker) {
    /* These bring a layout with them, and the case is no simpler for a bias. */
    const uint32_t kept =
        QC_BIT(QC_OPTION_ACCUMULATORS) | QC_BIT(QC_OPTION_CONSTANT_B) | QC_BIT(QC_OPTION_NO_BIAS);
    for (qc_option option = 0; option < QC_OPTION_COUNT; option++) {
        if (qc_spec_has(spec, option) && !(kept & QC_BIT(option))) {
            qc_spec candidate = *spec;
            candidate.options &= ~QC_BIT(option);
            /* An op may insist on an option, and put it back. */
            if (qc_spec_is_runnable(&candidate) && candidate.options != spec->options) {
                qc_shrinker_offer(shrinker, candidate);
            }
        }
    }
    if (spec->op->options & QC_BIT(QC_OPTION_NO_BIAS) && !(spec->options & kept)) {
        qc_spec candidate = *spec;
        candidate.options |= QC_BIT(QC_OPTION_NO_BIAS);
        qc_shrinker_offer(shrinker, candidate);
    }
}

static void drop_schemes(const qc_spec *spec, qc_shrinker shrinker) {
    for (uint32_t rest = spec->schemes; rest != 0; rest &= rest - 1) {
        qc_spec candidate = *spec;
        qc_spec_set_schemes(&candidate, spec->schemes & ~(rest & -rest));
        /* The other schemes may insist on one of its kind. */
        if (!(candidate.schemes & ~spec->schemes) && candidate.schemes != spec->schemes) {
            qc_shrinker_offer(shrinker, candidate);
        }
    }
    for (uint32_t rest = spec->broadcast_axes; rest != 0; rest &= rest - 1) {
        qc_spec candidate = *spec;
        candidate.broadcast_axes &= ~(rest & -rest);
        if (candidate.broadcast_axes != 0) {
            qc_shrinker_offer(shrinker, candidate);
        }
    }
}

static void offer_closer(const qc_spec *spec, int axis, int32_t from, int32_t via,
                         qc_shrinker shrinker) {
    qc_spec candidate = *spec;
    candidate.from.more[axis] = from;
    candidate.via.more[axis] = via < from ? via : from;
    if (from != spec->from.more[axis] || via != spec->via.more[axis]) {
        qc_shrinker_offer(shrinker, candidate);
    }
}

/* Fewer shapes, and shapes that lie closer together. */
static void shrink_resizing(const qc_spec *spec, qc_shrinker shrinker) {
    if (!spec->from.given) {
        return;
    }
    qc_shrinker_offer(shrinker, qc_spec_resized(spec, (qc_resize){0}));
    if (spec->via.given) {
        qc_spec direct = *spec;
        direct.via = (qc_resize){0};
        qc_shrinker_offer(shrinker, direct);
    }
    for (int axis = 0; axis < 4; axis++) {
        const int32_t from = spec->from.more[axis];
        const int32_t via = spec->via.more[axis];
        offer_closer(spec, axis, 0, via, shrinker);
        offer_closer(spec, axis, from / 2, via, shrinker);
        offer_closer(spec, axis, from, 0, shrinker);
        offer_closer(spec, axis, from, via / 2, shrinker);
    }
}

/* Toward a zero point of 0, which takes a term out of the arithmetic. */
static bool clear_zero_point(bool applies, qc_zero_point *zero_point) {
    const bool changes = applies && !(zero_point->given && zero_point->value == 0);
    *zero_point = (qc_zero_point){true, 0};
    return changes;
}

void qc_spec_shrink(const qc_spec *spec, qc_spec_sink *sink, void *user) {
    const qc_shrinker shrinker = {sink, user};
    if (spec->given.named) {
        qc_given_shrink(spec, shrinker);
        return;
    }
    shrink_resizing(spec, shrinker);
    spec->op->shrink(spec, shrinker);
    drop_options(spec, shrinker);
    drop_schemes(spec, shrinker);
    qc_spec candidate = *spec;
    candidate.data = QC_DATA_RANDOM;
    if (spec->data != QC_DATA_RANDOM) {
        qc_shrinker_offer(shrinker, candidate);
    }
    candidate = *spec;
    if (clear_zero_point(spec->op->has_input_zero_point, &candidate.input_zero_point)) {
        qc_shrinker_offer(shrinker, candidate);
    }
    candidate = *spec;
    if (clear_zero_point(spec->op->has_output_zero_point, &candidate.output_zero_point)) {
        qc_shrinker_offer(shrinker, candidate);
    }
}

int32_t qc_shrunk_size(int32_t size, int32_t step) {
    /* Some keep the remainder by 4, on which a fault in a tail depends. */
    const int32_t sizes[QC_SHRINK_STEPS] = {1,
                                            size / 8,
                                            size / 8 * 4 + size % 4,
                                            size / 2,
                                            size > 32 ? size - size / 32 * 4 : size - 4,
                                            size - 1};
    for (int32_t earlier = 0; earlier < step; earlier++) {
        if (sizes[earlier] == sizes[step]) {
            return 0;
        }
    }
    return sizes[step] >= 1 && sizes[step] < size ? sizes[step] : 0;
}
