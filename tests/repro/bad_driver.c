/* Preloaded into a reproducer, this stands in for a driver that does no work, and then goes wrong
 * in the way that BAD_DRIVER_DOES names. */
#include <stdlib.h>
#include <string.h>
#include <unistd.h>
#include <vulkan/vulkan_core.h>

#define UNUSED __attribute__((unused))

static int does(const char *what) {
    const char *chosen = getenv("BAD_DRIVER_DOES");
    return chosen && strcmp(chosen, what) == 0;
}

VkResult vkQueueSubmit(UNUSED VkQueue queue, uint32_t submitCount,
                       UNUSED const VkSubmitInfo *pSubmits, UNUSED VkFence fence) {
    if (does("crash")) {
        abort();
    }
    if (does("segfault")) {
        *(volatile int *)(uintptr_t)submitCount = 0; /* NOLINT(performance-no-int-to-ptr) */
    }
    if (does("exit")) {
        _exit(0);
    }
    while (does("hang")) {
        sleep(1);
    }
    return does("lose the device") ? VK_ERROR_DEVICE_LOST : VK_SUCCESS;
}
