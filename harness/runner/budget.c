#include "harness/runner/budget.h"

/* What a driver's compiler takes for a while, whatever the size of the case. */
#define COMPILER_BYTES (UINT64_C(32) << 20)

static uint64_t larger(uint64_t a, uint64_t b) {
    return a > b ? a : b;
}

static uint64_t host_bytes(const qc_budget *budget, qc_slot_memory slot) {
    if (!slot.reserved) {
        return slot.resident_bytes;
    }
    return larger(slot.resident_bytes, budget->worker_bytes) + COMPILER_BYTES +
           slot.demand.host_bytes;
}

uint64_t qc_budget_least_bytes(const qc_budget *budget, qc_demand demand) {
    return host_bytes(budget, (qc_slot_memory){.reserved = true, .demand = demand});
}

size_t qc_budget_workers(const qc_budget *budget) {
    /* A worker grows by half or so, once it has compiled its first pipelines. */
    uint64_t each = qc_budget_least_bytes(budget, (qc_demand){0}) + budget->worker_bytes / 2;
    return (size_t)larger(1, budget->host_bytes / each);
}

/* The others' part, as one slot sees it. */
typedef struct load {
    uint64_t host_bytes, device_bytes, resident_bytes;
    bool working, exclusive;
    size_t largest_idle;
} load;

static load load_beside(const qc_budget *budget, size_t own) {
    load others = {.largest_idle = QC_NO_SLOT};
    for (size_t i = 0; i < budget->slot_count; i++) {
        const qc_slot_memory *slot = &budget->slots[i];
        if (i == own) {
            continue;
        }
        others.host_bytes += host_bytes(budget, *slot);
        others.resident_bytes += slot->resident_bytes;
        if (slot->reserved) {
            others.working = true;
            others.exclusive |= slot->demand.alone;
            others.device_bytes += slot->demand.device_bytes;
        } else if (slot->resident_bytes) {
            if (others.largest_idle == QC_NO_SLOT ||
                slot->resident_bytes > budget->slots[others.largest_idle].resident_bytes) {
                others.largest_idle = i;
            }
        }
    }
    return others;
}

qc_admission qc_budget_ask(qc_budget *budget, size_t slot, qc_demand demand, size_t *evicted) {
    qc_slot_memory *own = &budget->slots[slot];
    if (own->reserved) {
        return QC_ADMISSION_GRANTED;
    }
    /* Without a line, a stream of small cases would keep a large one out for ever. */
    if (budget->first_in_line != QC_NO_SLOT && budget->first_in_line != slot) {
        return QC_ADMISSION_WAIT;
    }
    budget->first_in_line = slot;
    const qc_slot_memory wanted = {own->resident_bytes, true, demand};
    const load others = load_beside(budget, slot);
    const bool host_fits = others.host_bytes + host_bytes(budget, wanted) <= budget->host_bytes;
    const bool device_fits =
        !budget->device_bytes || others.device_bytes + demand.device_bytes <= budget->device_bytes;
    if (!host_fits || !device_fits || demand.alone || others.exclusive) {
        /* A worker's pipelines are dear, so it is ended only when waiting cannot help, or the
         * workers themselves leave too little room for several cases at a time. */
        bool overgrown =
            !host_fits && others.resident_bytes + own->resident_bytes > budget->host_bytes / 4 * 3;
        *evicted = others.largest_idle;
        if (others.working && !(overgrown && *evicted != QC_NO_SLOT)) {
            return QC_ADMISSION_WAIT;
        }
        if (*evicted == QC_NO_SLOT && !host_fits &&
            qc_budget_least_bytes(budget, demand) <= budget->host_bytes) {
            *evicted = slot;
        }
        if (*evicted != QC_NO_SLOT) {
            return QC_ADMISSION_EVICT;
        }
    }
    *own = wanted;
    budget->first_in_line = QC_NO_SLOT;
    return QC_ADMISSION_GRANTED;
}

void qc_budget_release(qc_budget *budget, size_t slot) {
    budget->slots[slot].reserved = false;
    if (budget->first_in_line == slot) {
        budget->first_in_line = QC_NO_SLOT;
    }
}
