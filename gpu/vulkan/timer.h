/* Timestamps on the device, within one submit. */
#ifndef QC_GPU_VULKAN_TIMER_H
#define QC_GPU_VULKAN_TIMER_H

#include "gpu/vulkan/device.h"

/* Start with the device, and the rest zero. */
typedef struct qc_timer {
    const qc_device *device;
    VkQueryPool pool;
    uint32_t capacity, count;
    uint64_t *ticks;
} qc_timer;

/* For a device whose queue has timestamps. Close the timer even if this fails. */
bool qc_timer_open(qc_timer *timer, uint32_t capacity, qc_error *error);
void qc_timer_close(qc_timer *timer);

/* These record into the device's command buffer. A start forgets all marks and makes mark 0; a
 * mark is the moment at which all the commands before it have ended. */
void qc_timer_start(qc_timer *timer);
void qc_timer_mark(qc_timer *timer);

/* After the submit. */
bool qc_timer_read(qc_timer *timer, qc_error *error);
double qc_timer_seconds(const qc_timer *timer, uint32_t from_mark, uint32_t to_mark);

#endif
