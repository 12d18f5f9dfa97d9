#include "reports/results/group.h"

#include <math.h>
#include <stdlib.h>

void qc_group_condition_free(qc_group_condition *condition) {
    free(condition->key);
    qc_strings_free(&condition->values);
    free(condition->text);
}

void qc_group_free(qc_group *group) {
    for (size_t i = 0; i < group->condition_count; i++) {
        qc_group_condition_free(&group->conditions[i]);
    }
    for (size_t i = 0; i < group->shared_count; i++) {
        free(group->shared[i].key);
        free(group->shared[i].value);
    }
    free(group->title);
    free(group->conditions);
    free(group->shared);
    qc_strings_free(&group->evidence);
    free(group->example);
    free(group->smallest);
    free(group->message);
    qc_strings_free(&group->rerun);
    free(group->phase);
    free(group->stage_op);
    qc_strings_free(&group->constructs);
    free(group->construct);
    free(group->possible_construct);
}

const char *qc_group_pattern_text(qc_pattern_id id) {
    static const char *const texts[QC_PATTERN_COUNT] = {
        [QC_PATTERN_OUT_OF_BOUNDS] = "writes out of bounds",
        [QC_PATTERN_INPUT_CHANGED] = "inputs overwritten",
        [QC_PATTERN_PADDING] = "wrong padding lanes",
        [QC_PATTERN_UNSTEADY] = "results that change between runs",
        [QC_PATTERN_UNWRITTEN] = "outputs left unwritten",
        [QC_PATTERN_TIES] = "errors at ties only",
        [QC_PATTERN_SATURATED] = "errors at saturated values only",
        [QC_PATTERN_RECTIFIED] = "errors where ReLU applies",
        [QC_PATTERN_BORDER] = "errors at the image's border",
        [QC_PATTERN_NO_TAPS] = "errors where no tap lands",
        [QC_PATTERN_PHASE] = "errors in one phase of the stride",
        [QC_PATTERN_WIDTH_TAIL] = "errors in the width tail",
        [QC_PATTERN_HEIGHT_TAIL] = "errors in the height tail",
        [QC_PATTERN_CHANNEL_TAIL] = "errors in the channel tail",
        [QC_PATTERN_LANE] = "errors in one lane",
        [QC_PATTERN_GROUP] = "errors in one group",
        [QC_PATTERN_LATER_GROUPS] = "errors after the first group",
        [QC_PATTERN_LATER_BATCHES] = "errors after the first image",
        [QC_PATTERN_LATER_ROWS] = "errors after the first row",
        [QC_PATTERN_OFF_BY_ONE] = "errors of one step",
        [QC_PATTERN_WORKGROUPS] = "errors in whole workgroups",
        [QC_PATTERN_EVERYWHERE] = "errors all over the output",
        [QC_PATTERN_FIRST_STAGE] = "errors that start in one stage",
    };
    return texts[id] ? texts[id] : qc_pattern_name(id);
}

double qc_pattern_likeness(const double first[QC_PATTERN_COUNT],
                           const double second[QC_PATTERN_COUNT]) {
    double product = 0;
    double first_norm = 0;
    double second_norm = 0;
    for (size_t i = 0; i < QC_PATTERN_COUNT; i++) {
        product += first[i] * second[i];
        first_norm += first[i] * first[i];
        second_norm += second[i] * second[i];
    }
    return product > 0 ? product / sqrt(first_norm * second_norm) : 0;
}
