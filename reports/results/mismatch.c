#include "reports/results/mismatch.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

const char *qc_pattern_name(qc_pattern_id id) {
    static const char *const names[QC_PATTERN_COUNT] = {
        [QC_PATTERN_NONE] = "",
        [QC_PATTERN_OUT_OF_BOUNDS] = "out-of-bounds",
        [QC_PATTERN_INPUT_CHANGED] = "input-changed",
        [QC_PATTERN_PADDING] = "padding",
        [QC_PATTERN_UNSTEADY] = "unsteady",
        [QC_PATTERN_UNWRITTEN] = "unwritten",
        [QC_PATTERN_TIES] = "ties",
        [QC_PATTERN_SATURATED] = "saturated",
        [QC_PATTERN_RECTIFIED] = "rectified",
        [QC_PATTERN_BORDER] = "border",
        [QC_PATTERN_NO_TAPS] = "no-taps",
        [QC_PATTERN_PHASE] = "phase",
        [QC_PATTERN_WIDTH_TAIL] = "width-tail",
        [QC_PATTERN_HEIGHT_TAIL] = "height-tail",
        [QC_PATTERN_CHANNEL_TAIL] = "channel-tail",
        [QC_PATTERN_LANE] = "lane",
        [QC_PATTERN_GROUP] = "group",
        [QC_PATTERN_LATER_GROUPS] = "later-groups",
        [QC_PATTERN_LATER_BATCHES] = "later-batches",
        [QC_PATTERN_LATER_ROWS] = "later-rows",
        [QC_PATTERN_OFF_BY_ONE] = "off-by-one",
        [QC_PATTERN_WORKGROUPS] = "workgroups",
        [QC_PATTERN_EVERYWHERE] = "everywhere",
        [QC_PATTERN_FIRST_STAGE] = "first-stage",
    };
    return names[id];
}

qc_pattern_id qc_pattern_parse(const char *name) {
    for (qc_pattern_id id = 0; name && id < QC_PATTERN_COUNT; id++) {
        if (strcmp(name, qc_pattern_name(id)) == 0) {
            return id;
        }
    }
    return QC_PATTERN_NONE;
}

void qc_mismatch_add_pattern(qc_mismatch *mismatch, qc_pattern_id id, const char *format, ...) {
    if (mismatch->pattern_count < QC_MAX_MISMATCH_PATTERNS) {
        qc_pattern *pattern = &mismatch->patterns[mismatch->pattern_count++];
        pattern->id = id;
        va_list arguments;
        va_start(arguments, format);
        (void)vsnprintf(pattern->text, sizeof pattern->text, format, arguments);
        va_end(arguments);
    }
}
