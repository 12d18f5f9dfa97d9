#include "reports/render/gate_order.h"

#include "reports/results/verdict.h"
#include "util/memory.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

typedef struct gate_share {
    size_t failing;
    const qc_row *smallest;
    bool has_example;
} gate_share;

static bool is_smaller(const qc_row *row, const qc_row *other) {
    const float own = row->elements > 0 ? row->elements : INFINITY;
    const float others = other->elements > 0 ? other->elements : INFINITY;
    return own != others ? own < others : strlen(row->name) < strlen(other->name);
}

qc_ranked_group *qc_groups_rank(const qc_results *results) {
    gate_share *shares = qc_allocate(results->group_count, sizeof *shares);
    for (size_t i = 0; i < results->table.count; i++) {
        const qc_row *row = &results->table.rows[i];
        if (row->group && qc_row_fails_gate(results, row)) {
            gate_share *share = &shares[row->group - 1];
            share->failing++;
            share->has_example |= strcmp(row->name, results->groups[row->group - 1].example) == 0;
            if (!share->smallest || is_smaller(row, share->smallest)) {
                share->smallest = row;
            }
        }
    }
    qc_ranked_group *ranked = qc_allocate(results->group_count, sizeof *ranked);
    size_t count = 0;
    for (int failing = 1; failing >= 0; failing--) {
        for (size_t i = 0; i < results->group_count; i++) {
            const qc_group *group = &results->groups[i];
            const gate_share *share = &shares[i];
            const bool keeps_example =
                !share->smallest || share->has_example || share->failing == group->cases;
            if ((share->failing > 0) == failing) {
                ranked[count++] = (qc_ranked_group){
                    group, share->failing, keeps_example ? group->example : share->smallest->name};
            }
        }
    }
    free(shares);
    return ranked;
}

bool qc_gate_excuses_failures(const qc_results *results) {
    for (size_t i = 0; i < results->table.count; i++) {
        const qc_row *row = &results->table.rows[i];
        if (qc_status_failed(row->raw) && !qc_row_fails_gate(results, row)) {
            return true;
        }
    }
    return false;
}

enum { FAILURES, OTHERS, MISSING, TURNS };

static int turn_of(const qc_row *row) {
    if (qc_status_failed(row->raw)) {
        return FAILURES;
    }
    return row->raw == QC_STATUS_MISSING ? MISSING : OTHERS;
}

size_t qc_first_rows(const qc_results *results, qc_run_change change, const qc_row **rows,
                     size_t most) {
    size_t count = 0;
    for (int turn = 0; turn < TURNS; turn++) {
        for (size_t i = 0; i < results->table.count; i++) {
            const qc_row *row = &results->table.rows[i];
            const bool wanted = change ? row->change == change : qc_row_fails_gate(results, row);
            if (wanted && turn_of(row) == turn && count++ < most) {
                rows[count - 1] = row;
            }
        }
    }
    return count;
}
