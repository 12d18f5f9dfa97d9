#include "gpu/vulkan/names.h"

#include <stdarg.h>
#include <stdio.h>

void qc_name_object(VkDevice device, VkObjectType type, uint64_t handle, const char *format, ...) {
    if (!vkSetDebugUtilsObjectNameEXT) {
        return;
    }
    char name[160];
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(name, sizeof name, format, arguments);
    va_end(arguments);
    const VkDebugUtilsObjectNameInfoEXT info = {
        .sType = VK_STRUCTURE_TYPE_DEBUG_UTILS_OBJECT_NAME_INFO_EXT,
        .objectType = type,
        .objectHandle = handle,
        .pObjectName = name,
    };
    /* A case runs just as well without its names. */
    (void)vkSetDebugUtilsObjectNameEXT(device, &info);
}

void qc_label_begin(VkCommandBuffer commands, const char *text) {
    const VkDebugUtilsLabelEXT label = {.sType = VK_STRUCTURE_TYPE_DEBUG_UTILS_LABEL_EXT,
                                        .pLabelName = text};
    if (vkCmdBeginDebugUtilsLabelEXT) {
        vkCmdBeginDebugUtilsLabelEXT(commands, &label);
    }
}

void qc_label_end(VkCommandBuffer commands) {
    if (vkCmdEndDebugUtilsLabelEXT) {
        vkCmdEndDebugUtilsLabelEXT(commands);
    }
}
