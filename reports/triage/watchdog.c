#include "reports/triage/watchdog.h"

#include "reports/results/wording.h"

#include <string.h>

/* No watchdog that we know of is quicker. */
#define LONG_SECONDS 0.5f

/* By Vulkan's own name for it. This only adds a hint, and never changes a status. */
static bool lost_the_device(const qc_table *table, const qc_row *row) {
    return row->raw != QC_STATUS_PASS && strstr(qc_row_reason(table, row), "DEVICE_LOST");
}

void qc_groups_add_watchdog(qc_results *results) {
    const qc_table *table = &results->table;
    size_t lost[UINT8_MAX + 1] = {0};
    size_t slow[UINT8_MAX + 1] = {0};
    size_t all_lost = 0;
    for (size_t i = 0; i < table->count; i++) {
        const qc_row *row = &table->rows[i];
        if (row->group) {
            bool is_lost = lost_the_device(table, row);
            lost[row->group] += is_lost;
            all_lost += is_lost;
            slow[row->group] += row->seconds >= LONG_SECONDS;
        }
    }
    bool on_gpu = strcmp(qc_or_empty(results->header.device->type), "cpu") != 0;
    for (size_t i = 0; i < results->group_count; i++) {
        qc_group *group = &results->groups[i];
        /* A reported error is a Fail too, and a crash or a hang can be a Flake. */
        bool wrong_results = !group->message &&
                             (group->statuses[QC_STATUS_FAIL] || group->statuses[QC_STATUS_FLAKE]);
        if (lost[i + 1]) {
            qc_sentences_add(&group->evidence,
                             "The device was lost in %s. A watchdog that stops long-running work "
                             "does that to a correct driver too, so look for a GPU reset in the "
                             "kernel's log, and see whether a smaller case still fails.",
                             qc_counted(lost[i + 1], "case").text);
        } else if (wrong_results && all_lost) {
            qc_strings_add(&group->evidence,
                           "The device was lost in other cases of this run. If a watchdog reset "
                           "the GPU, the work that it cut short may show here as wrong results, "
                           "so rerun these cases with --jobs 1.");
        } else if (wrong_results && on_gpu && slow[i + 1] == group->cases) {
            qc_strings_add(&group->evidence,
                           "Each of these cases took half a second or more. A watchdog that stops "
                           "long-running work may leave wrong results with no error, so look for "
                           "a GPU reset in the kernel's log.");
        }
    }
}
