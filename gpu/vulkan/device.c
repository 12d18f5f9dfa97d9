#include "gpu/vulkan/device.h"

#include "gpu/vulkan/statistics.h"

qc_outcome qc_device_list(qc_device_found *found, void *user, qc_error *error) {
    qc_instance instance = {0};
    qc_outcome outcome = qc_instance_open(&instance, false, error);
    for (uint32_t i = 0; outcome == QC_OK && i < instance.device_count; i++) {
        qc_physical physical;
        if (qc_physical_query(&instance, i, &physical, error)) {
            const qc_device_info info = qc_physical_info(&physical);
            found(user, &info);
        } else {
            outcome = qc_vk_failure();
        }
        qc_physical_free(&physical);
    }
    qc_instance_close(&instance);
    return outcome;
}

static bool create_device(qc_device *device, qc_error *error) {
    const qc_physical *physical = &device->physical;
    qc_feature_chain chain;
    qc_features_enable(physical->traits.features, physical->traits.features, &chain);
    const char *extensions[QC_FEATURE_COUNT + 2] = {"VK_KHR_portability_subset"};
    uint32_t extension_count = qc_extensions_have(&physical->api.extensions, extensions[0]);
    for (uint32_t i = 0; i < chain.requirement_count; i++) {
        if (!qc_device_api_has(&physical->api, NULL, chain.requirements[i].core)) {
            extensions[extension_count++] = chain.requirements[i].extension;
        }
    }
    const float priority = 1;
    const VkDeviceQueueCreateInfo queue = {
        .sType = VK_STRUCTURE_TYPE_DEVICE_QUEUE_CREATE_INFO,
        .queueFamilyIndex = physical->queue_family,
        .queueCount = 1,
        .pQueuePriorities = &priority,
    };
    VkDeviceCreateInfo info = {
        .sType = VK_STRUCTURE_TYPE_DEVICE_CREATE_INFO,
        .pNext = chain.blocks,
        .queueCreateInfoCount = 1,
        .pQueueCreateInfos = &queue,
        .enabledExtensionCount = extension_count,
        .ppEnabledExtensionNames = extensions,
    };
    VkPhysicalDevicePipelineExecutablePropertiesFeaturesKHR statistics;
    device->has_statistics = device->wants_statistics &&
                             qc_statistics_enable(&physical->api, extensions, &statistics, &info);
    VkDevice handle = VK_NULL_HANDLE;
    QC_VK(vkCreateDevice, physical->api.handle, &info, NULL, &handle);
    volkLoadDevice(handle);
    device->handle = device->arena.device = device->pipelines.device = handle;
    vkGetDeviceQueue(handle, physical->queue_family, 0, &device->queue);
    device->arena.properties = physical->memory;
    return true;
}

static bool create_tools(qc_device *device, qc_error *error) {
    const VkCommandPoolCreateInfo pool = {
        .sType = VK_STRUCTURE_TYPE_COMMAND_POOL_CREATE_INFO,
        .queueFamilyIndex = device->physical.queue_family,
    };
    QC_VK(vkCreateCommandPool, device->handle, &pool, NULL, &device->command_pool);
    const VkCommandBufferAllocateInfo commands = {
        .sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_ALLOCATE_INFO,
        .commandPool = device->command_pool,
        .commandBufferCount = 1,
    };
    QC_VK(vkAllocateCommandBuffers, device->handle, &commands, &device->commands);
    const VkFenceCreateInfo fence = {.sType = VK_STRUCTURE_TYPE_FENCE_CREATE_INFO};
    QC_VK(vkCreateFence, device->handle, &fence, NULL, &device->fence);
    const VkSamplerCreateInfo nearest = {.sType = VK_STRUCTURE_TYPE_SAMPLER_CREATE_INFO};
    QC_VK(vkCreateSampler, device->handle, &nearest, NULL, &device->sampler);
    return true;
}

qc_outcome qc_device_open(qc_device *device, uint32_t index, bool validate, qc_error *error) {
    qc_outcome outcome = qc_instance_open(&device->instance, validate, error);
    if (outcome != QC_OK) {
        return outcome;
    }
    if (index >= device->instance.device_count) {
        qc_error_set(error, "there is no Vulkan device %u: the loader found %u", index,
                     device->instance.device_count);
        return QC_ERROR;
    }
    if (!qc_physical_query(&device->instance, index, &device->physical, error)) {
        return qc_vk_failure();
    }
    if (!device->physical.usable) {
        qc_error_set(error, "%s lacks Vulkan 1.1 or a compute queue; pick another with --device",
                     device->physical.properties.deviceName);
        return QC_REFUSED;
    }
    return create_device(device, error) && create_tools(device, error) ? QC_OK : qc_vk_failure();
}

void qc_device_close(qc_device *device) {
    if (device->handle) {
        qc_pipeline_cache_trim(&device->pipelines, 0);
        qc_arena_free(&device->arena);
        vkDestroyDescriptorPool(device->handle, device->descriptor_pool, NULL);
        vkDestroySampler(device->handle, device->sampler, NULL);
        vkDestroyFence(device->handle, device->fence, NULL);
        vkDestroyCommandPool(device->handle, device->command_pool, NULL);
        vkDestroyDevice(device->handle, NULL);
    }
    qc_physical_free(&device->physical);
    qc_instance_close(&device->instance);
}

bool qc_device_begin(qc_device *device, qc_error *error) {
    const VkCommandBufferBeginInfo info = {
        .sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_BEGIN_INFO,
        .flags = VK_COMMAND_BUFFER_USAGE_ONE_TIME_SUBMIT_BIT,
    };
    QC_VK(vkResetCommandPool, device->handle, device->command_pool, 0);
    QC_VK(vkBeginCommandBuffer, device->commands, &info);
    return true;
}

bool qc_device_submit(qc_device *device, qc_error *error) {
    const VkSubmitInfo info = {
        .sType = VK_STRUCTURE_TYPE_SUBMIT_INFO,
        .commandBufferCount = 1,
        .pCommandBuffers = &device->commands,
    };
    QC_VK(vkEndCommandBuffer, device->commands);
    QC_VK(vkQueueSubmit, device->queue, 1, &info, device->fence);
    /* The supervisor owns the clock, and ends a worker that waits too long. */
    QC_VK(vkWaitForFences, device->handle, 1, &device->fence, VK_TRUE, UINT64_MAX);
    QC_VK(vkResetFences, device->handle, 1, &device->fence);
    return true;
}
