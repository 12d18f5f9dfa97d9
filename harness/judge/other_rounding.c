#include "harness/judge/other_rounding.h"

#include "util/memory.h"

/* Each costs one more run of the reference, which a large case need not pay: smaller ones fail too.
 */
#define MOST_ELEMENTS 65536
/* Fewer wrong elements fit a rule by chance. */
#define LEAST_EVIDENCE 4

/* Where several fit, the first is named, so those that assume the least come first. */
static const struct rounding_rule {
    const char *words;
    qc_ties ties;
    uint32_t multiplier_bits, rounding;
} rules[] = {
    {"rounds in floats, with ties to even", QC_TIES_TO_EVEN, 0, 0},
    {"rounds once, with ties away from zero", QC_TIES_AWAY, 0, 0},
    {"rounds once, with ties upward", QC_TIES_UPWARD, 0, 0},
    {"adds the zero point before it rounds", QC_TIES_TO_EVEN, 0, QC_ROUNDING_AFTER_ZERO_POINT},
    {"rounds twice in fixed point, as gemmlowp does", QC_TIES_AWAY, 31, QC_ROUNDING_TWICE},
    {"rounds twice in fixed point, with all ties upward", QC_TIES_UPWARD, 31, QC_ROUNDING_TWICE},
    {"rounds once in fixed point, as ruy does", QC_TIES_UPWARD, 31, 0},
};

static bool can_have(const qc_stage *stage, const struct rounding_rule *rule) {
    const bool whole_bias = !stage->bias || stage->bias->type == QC_TYPE_I32 ||
                            stage->kernel->flags & QC_KERNEL_WHOLE_BIAS;
    return rule->multiplier_bits == 0 ||
           (qc_stage_uses(stage, QC_USES_MULTIPLIER_BITS) && whole_bias && stage->alpha == 1);
}

/* A rule that merely allows both values, as floats do near a tie, explains nothing: it must insist
 * on most of the wrong ones. */
static bool explains(const qc_comparison *own, const qc_comparison *other) {
    if (qc_count_wrong(other) > 0) {
        return false;
    }
    size_t wrong = 0;
    size_t demanded = 0;
    for (size_t index = 0; index < qc_tensor_elements(own->stage->output); index++) {
        if (qc_is_wrong(own, index)) {
            const qc_element element = qc_element_at(other, index);
            wrong++;
            demanded += element.lowest == element.highest;
        }
    }
    return demanded >= LEAST_EVIDENCE && 2 * demanded > wrong;
}

bool qc_find_other_rounding(const qc_comparison *comparison, const char **found) {
    *found = NULL;
    qc_stage stage = *comparison->stage;
    if (!qc_stage_quantizes(&stage) || qc_tensor_elements(stage.output) > MOST_ELEMENTS) {
        return true;
    }
    qc_kernel kernel = *stage.kernel;
    kernel.tier = QC_TIER_NATURAL;
    stage.kernel = &kernel;
    qc_comparison other = {&stage, comparison->values, {0}, comparison->actual};
    bool complete = qc_range_allocate(&stage, &other.range);
    for (size_t index = 0; complete && !*found && index < QC_COUNT(rules); index++) {
        if (can_have(&stage, &rules[index])) {
            kernel.ties = rules[index].ties;
            kernel.multiplier_bits = rules[index].multiplier_bits;
            kernel.rounding = rules[index].rounding;
            complete = qc_ref_predict(&stage, comparison->values, other.range);
            *found = complete && explains(comparison, &other) ? rules[index].words : NULL;
        }
    }
    qc_range_free(other.range);
    return complete;
}
