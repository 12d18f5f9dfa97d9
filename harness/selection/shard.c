#include "harness/selection/shard.h"

#include "util/memory.h"

#include <stdlib.h>

/* Positions in the order by pipeline. Costs are whole microseconds, so that sums are exact. */
typedef struct piece {
    size_t begin, end;
    uint64_t cost;
} piece;

static uint64_t microseconds(float seconds) {
    return (uint64_t)((double)seconds * 1e6) + 1;
}

static int costliest_first(const void *left, const void *right) {
    const piece *a = left;
    const piece *b = right;
    if (a->cost != b->cost) {
        return a->cost > b->cost ? -1 : 1;
    }
    return a->begin < b->begin ? -1 : 1;
}

/* One piece for each pipeline, cut where it passes `limit` with enough work in it to be worth
 * building the pipeline again. Gives their number, and adds their costs to `total`. */
static size_t cut(const qc_request *requests, const size_t *order, size_t count, uint64_t limit,
                  piece *pieces, uint64_t *total) {
    size_t made = 0;
    for (size_t i = 0; i < count; i++) {
        const qc_request *request = &requests[order[i]];
        uint64_t own = microseconds(request->seconds);
        uint64_t build = microseconds(request->pipeline_seconds);
        uint64_t so_far = made ? pieces[made - 1].cost : 0;
        if (i == 0 || request->pipeline != requests[order[i - 1]].pipeline ||
            (so_far + own > limit && so_far >= 2 * build)) {
            pieces[made++] = (piece){.begin = i, .cost = build};
            *total += build;
        }
        pieces[made - 1].end = i + 1;
        pieces[made - 1].cost += own;
        *total += own;
    }
    return made;
}

uint32_t *qc_shards_assign(const qc_request *requests, size_t count, uint32_t shards) {
    size_t *order = qc_requests_by_pipeline(requests, count);
    piece *pieces = qc_allocate(count, sizeof *pieces);
    uint64_t total = 0;
    cut(requests, order, count, UINT64_MAX, pieces, &total);
    size_t piece_count = cut(requests, order, count, total / shards, pieces, &total);
    qsort(pieces, piece_count, sizeof *pieces, costliest_first);

    uint32_t *assigned = qc_allocate(count, sizeof *assigned);
    uint64_t *loads = qc_allocate(shards, sizeof *loads);
    for (const piece *next = pieces; next < pieces + piece_count; next++) {
        uint32_t lightest = 0;
        for (uint32_t shard = 1; shard < shards && loads[lightest] > 0; shard++) {
            lightest = loads[shard] < loads[lightest] ? shard : lightest;
        }
        loads[lightest] += next->cost;
        for (size_t i = next->begin; i < next->end; i++) {
            assigned[order[i]] = lightest;
        }
    }
    free(loads);
    free(pieces);
    free(order);
    return assigned;
}
