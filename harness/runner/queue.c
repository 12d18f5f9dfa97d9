#include "harness/runner/queue.h"

#include "util/memory.h"

#include <stdlib.h>

/* A slot that has spent this long on one pipeline shares it, whatever the estimates said. */
#define PATIENCE_SECONDS 2.0

/* Positions in the queue's order. */
typedef struct span {
    size_t begin, end;
    double seconds;
} span;

typedef struct slot_state {
    span rest;
    size_t last; /* the position that it took last */
    double since;
} slot_state;

struct qc_queue {
    const qc_request *requests;
    bool in_order;
    size_t *order;
    double *seconds_before; /* running sums over the order */
    span *waiting;          /* taken from the end */
    size_t waiting_count;
    slot_state *slots;
    size_t slot_count;
    uint32_t turns;
};

static int compare_spans(const void *left, const void *right) {
    const span *a = left;
    const span *b = right;
    if (a->seconds != b->seconds) {
        return a->seconds < b->seconds ? -1 : 1;
    }
    return a->begin > b->begin ? -1 : 1;
}

static double own_seconds(const qc_queue *queue, span part) {
    return queue->seconds_before[part.end] - queue->seconds_before[part.begin];
}

static double pipeline_seconds(const qc_queue *queue, span part) {
    return queue->requests[queue->order[part.begin]].pipeline_seconds;
}

static void add_waiting(qc_queue *queue, span part) {
    if (part.begin < part.end) {
        part.seconds = own_seconds(queue, part) + pipeline_seconds(queue, part);
        queue->waiting[queue->waiting_count++] = part;
    }
}

qc_queue *qc_queue_new(const qc_request *requests, size_t count, size_t slots, bool in_order) {
    qc_queue *queue = qc_allocate(1, sizeof *queue);
    *queue = (qc_queue){
        .requests = requests,
        .in_order = in_order,
        .order = in_order ? qc_allocate(count, sizeof(size_t))
                          : qc_requests_by_pipeline(requests, count),
        .seconds_before = qc_allocate(count + 1, sizeof(double)),
        .waiting = qc_allocate(count, sizeof(span)),
        .slots = qc_allocate(slots, sizeof(slot_state)),
        .slot_count = slots,
    };
    for (size_t i = 0; i < count; i++) {
        if (in_order) {
            queue->order[i] = i;
        }
        queue->seconds_before[i + 1] = queue->seconds_before[i] + requests[queue->order[i]].seconds;
    }
    for (size_t begin = 0, end = 0; begin < count; begin = end) {
        end = in_order ? count : qc_requests_pipeline_end(requests, queue->order, count, begin);
        add_waiting(queue, (span){.begin = begin, .end = end});
    }
    qsort(queue->waiting, queue->waiting_count, sizeof(span), compare_spans);
    return queue;
}

void qc_queue_free(qc_queue *queue) {
    free(queue->order);
    free(queue->seconds_before);
    free(queue->waiting);
    free(queue->slots);
    free(queue);
}

/* The later half of the longest tail that is worth building its pipeline again. */
static span steal(qc_queue *queue, double now) {
    span *longest = NULL;
    for (size_t i = 0; i < queue->slot_count; i++) {
        span *rest = &queue->slots[i].rest;
        if (rest->begin == rest->end) {
            continue;
        }
        double seconds = own_seconds(queue, *rest);
        bool worth = seconds > 2 * pipeline_seconds(queue, *rest) ||
                     now - queue->slots[i].since > PATIENCE_SECONDS;
        if (worth && (!longest || seconds > own_seconds(queue, *longest))) {
            longest = rest;
        }
    }
    if (!longest) {
        return (span){0};
    }
    span half = {.begin = (longest->begin + longest->end) / 2, .end = longest->end};
    longest->end = half.begin;
    return half;
}

size_t qc_queue_take(qc_queue *queue, size_t slot, double now) {
    slot_state *own = &queue->slots[slot];
    if (own->rest.begin == own->rest.end) {
        own->rest =
            queue->waiting_count ? queue->waiting[--queue->waiting_count] : steal(queue, now);
        own->since = now;
    }
    if (own->rest.begin == own->rest.end) {
        return QC_NO_REQUEST;
    }
    own->last = own->rest.begin++;
    if (queue->in_order) {
        qc_queue_leave(queue, slot, false);
    }
    return queue->order[own->last];
}

void qc_queue_switch_pipeline(qc_queue *queue, size_t slot) {
    if (queue->in_order || queue->waiting_count == 0) {
        return;
    }
    /* Steps of the golden ratio spread evenly, however few are taken. */
    uint32_t fraction = ++queue->turns * UINT32_C(0x9e3779b9);
    size_t pick = (size_t)(((uint64_t)fraction * queue->waiting_count) >> 32);
    span picked = queue->waiting[pick];
    queue->waiting[pick] = queue->waiting[--queue->waiting_count];
    qc_queue_leave(queue, slot, false);
    queue->slots[slot].rest = picked;
}

void qc_queue_leave(qc_queue *queue, size_t slot, bool undo) {
    slot_state *own = &queue->slots[slot];
    add_waiting(queue, own->rest);
    own->rest = (span){0};
    if (undo) {
        add_waiting(queue, (span){.begin = own->last, .end = own->last + 1});
    }
}
