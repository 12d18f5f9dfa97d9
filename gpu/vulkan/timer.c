#include "gpu/vulkan/timer.h"

#include "util/memory.h"

#include <stdlib.h>

bool qc_timer_open(qc_timer *timer, uint32_t capacity, qc_error *error) {
    const VkQueryPoolCreateInfo info = {
        .sType = VK_STRUCTURE_TYPE_QUERY_POOL_CREATE_INFO,
        .queryType = VK_QUERY_TYPE_TIMESTAMP,
        .queryCount = capacity,
    };
    timer->capacity = capacity;
    timer->ticks = qc_allocate(capacity, sizeof *timer->ticks);
    QC_VK(vkCreateQueryPool, timer->device->handle, &info, NULL, &timer->pool);
    return true;
}

void qc_timer_close(qc_timer *timer) {
    if (timer->pool) {
        vkDestroyQueryPool(timer->device->handle, timer->pool, NULL);
    }
    free(timer->ticks);
}

void qc_timer_start(qc_timer *timer) {
    vkCmdResetQueryPool(timer->device->commands, timer->pool, 0, timer->capacity);
    timer->count = 0;
    qc_timer_mark(timer);
}

void qc_timer_mark(qc_timer *timer) {
    vkCmdWriteTimestamp(timer->device->commands, VK_PIPELINE_STAGE_BOTTOM_OF_PIPE_BIT, timer->pool,
                        timer->count++);
}

bool qc_timer_read(qc_timer *timer, qc_error *error) {
    QC_VK(vkGetQueryPoolResults, timer->device->handle, timer->pool, 0, timer->count,
          timer->count * sizeof *timer->ticks, timer->ticks, sizeof *timer->ticks,
          VK_QUERY_RESULT_64_BIT | VK_QUERY_RESULT_WAIT_BIT);
    return true;
}

double qc_timer_seconds(const qc_timer *timer, uint32_t from_mark, uint32_t to_mark) {
    const qc_physical *physical = &timer->device->physical;
    const uint64_t valid = UINT64_MAX >> (64 - physical->timestamp_bits);
    const uint64_t ticks = (timer->ticks[to_mark] - timer->ticks[from_mark]) & valid;
    return (double)ticks * physical->properties.limits.timestampPeriod * 1e-9;
}
