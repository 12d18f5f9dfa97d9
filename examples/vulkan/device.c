/* What lasts as long as the device: the instance, the queue and the pipeline. */
#include "gpu.h"

#define MOST_QUEUE_FAMILIES 16

static VkResult find_devices(VkInstance *instance, VkPhysicalDevice *devices, uint32_t *count) {
    const VkInstanceCreateInfo info = {.sType = VK_STRUCTURE_TYPE_INSTANCE_CREATE_INFO};
    GPU_TRY(vkCreateInstance(&info, NULL, instance));
    *count = GPU_MOST_DEVICES;
    return vkEnumeratePhysicalDevices(*instance, count, devices);
}

VkResult gpu_list(VkPhysicalDeviceProperties devices[GPU_MOST_DEVICES], uint32_t *count) {
    VkInstance instance = VK_NULL_HANDLE;
    VkPhysicalDevice handles[GPU_MOST_DEVICES];
    const VkResult result = find_devices(&instance, handles, count);
    *count = result < 0 ? 0 : *count;
    for (uint32_t index = 0; index < *count; index++) {
        vkGetPhysicalDeviceProperties(handles[index], &devices[index]);
    }
    vkDestroyInstance(instance, NULL);
    const bool none =
        result == VK_ERROR_INCOMPATIBLE_DRIVER || result == VK_ERROR_INITIALIZATION_FAILED;
    return result < 0 && !none ? result : VK_SUCCESS;
}

static VkResult make_queue(gpu *self, VkPhysicalDevice physical) {
    VkQueueFamilyProperties families[MOST_QUEUE_FAMILIES];
    uint32_t count = MOST_QUEUE_FAMILIES;
    vkGetPhysicalDeviceQueueFamilyProperties(physical, &count, families);
    uint32_t family = 0;
    while (family < count && !(families[family].queueFlags & VK_QUEUE_COMPUTE_BIT)) {
        family++;
    }
    if (family == count) {
        return VK_ERROR_FEATURE_NOT_PRESENT;
    }
    const VkDeviceQueueCreateInfo queue = {.sType = VK_STRUCTURE_TYPE_DEVICE_QUEUE_CREATE_INFO,
                                           .queueFamilyIndex = family,
                                           .queueCount = 1,
                                           .pQueuePriorities = &(const float){1}};
    const VkDeviceCreateInfo device = {.sType = VK_STRUCTURE_TYPE_DEVICE_CREATE_INFO,
                                       .queueCreateInfoCount = 1,
                                       .pQueueCreateInfos = &queue};
    GPU_TRY(vkCreateDevice(physical, &device, NULL, &self->device));
    vkGetDeviceQueue(self->device, family, 0, &self->queue);

    const VkCommandPoolCreateInfo pool = {.sType = VK_STRUCTURE_TYPE_COMMAND_POOL_CREATE_INFO,
                                          .flags = VK_COMMAND_POOL_CREATE_RESET_COMMAND_BUFFER_BIT,
                                          .queueFamilyIndex = family};
    GPU_TRY(vkCreateCommandPool(self->device, &pool, NULL, &self->command_pool));
    const VkCommandBufferAllocateInfo commands = {
        .sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_ALLOCATE_INFO,
        .commandPool = self->command_pool,
        .commandBufferCount = 1};
    return vkAllocateCommandBuffers(self->device, &commands, &self->commands);
}

static VkResult make_descriptor_set(gpu *self) {
    VkDescriptorSetLayoutBinding bindings[GPU_BINDINGS];
    for (uint32_t index = 0; index < GPU_BINDINGS; index++) {
        bindings[index] =
            (VkDescriptorSetLayoutBinding){.binding = index,
                                           .descriptorType = VK_DESCRIPTOR_TYPE_STORAGE_BUFFER,
                                           .descriptorCount = 1,
                                           .stageFlags = VK_SHADER_STAGE_COMPUTE_BIT};
    }
    const VkDescriptorSetLayoutCreateInfo layout = {
        .sType = VK_STRUCTURE_TYPE_DESCRIPTOR_SET_LAYOUT_CREATE_INFO,
        .bindingCount = GPU_BINDINGS,
        .pBindings = bindings};
    GPU_TRY(vkCreateDescriptorSetLayout(self->device, &layout, NULL, &self->set_layout));
    const VkDescriptorPoolSize size = {VK_DESCRIPTOR_TYPE_STORAGE_BUFFER, GPU_BINDINGS};
    const VkDescriptorPoolCreateInfo pool = {.sType = VK_STRUCTURE_TYPE_DESCRIPTOR_POOL_CREATE_INFO,
                                             .maxSets = 1,
                                             .poolSizeCount = 1,
                                             .pPoolSizes = &size};
    GPU_TRY(vkCreateDescriptorPool(self->device, &pool, NULL, &self->set_pool));
    const VkDescriptorSetAllocateInfo set = {.sType =
                                                 VK_STRUCTURE_TYPE_DESCRIPTOR_SET_ALLOCATE_INFO,
                                             .descriptorPool = self->set_pool,
                                             .descriptorSetCount = 1,
                                             .pSetLayouts = &self->set_layout};
    return vkAllocateDescriptorSets(self->device, &set, &self->set);
}

static VkResult make_pipeline(gpu *self, gpu_shader shader) {
    self->constant_bytes = shader.constant_bytes;
    const VkPushConstantRange constants = {VK_SHADER_STAGE_COMPUTE_BIT, 0, shader.constant_bytes};
    const VkPipelineLayoutCreateInfo layout = {.sType =
                                                   VK_STRUCTURE_TYPE_PIPELINE_LAYOUT_CREATE_INFO,
                                               .setLayoutCount = 1,
                                               .pSetLayouts = &self->set_layout,
                                               .pushConstantRangeCount = 1,
                                               .pPushConstantRanges = &constants};
    GPU_TRY(vkCreatePipelineLayout(self->device, &layout, NULL, &self->layout));
    const VkShaderModuleCreateInfo code = {.sType = VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO,
                                           .codeSize = shader.code_bytes,
                                           .pCode = shader.code};
    VkComputePipelineCreateInfo pipeline = {
        .sType = VK_STRUCTURE_TYPE_COMPUTE_PIPELINE_CREATE_INFO,
        .stage = {.sType = VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_CREATE_INFO,
                  .stage = VK_SHADER_STAGE_COMPUTE_BIT,
                  .pName = "main"},
        .layout = self->layout};
    GPU_TRY(vkCreateShaderModule(self->device, &code, NULL, &pipeline.stage.module));
    const VkResult result =
        vkCreateComputePipelines(self->device, VK_NULL_HANDLE, 1, &pipeline, NULL, &self->pipeline);
    vkDestroyShaderModule(self->device, pipeline.stage.module, NULL);
    return result;
}

VkResult gpu_open(gpu *self, uint32_t device_index, gpu_shader shader) {
    VkPhysicalDevice devices[GPU_MOST_DEVICES];
    uint32_t count = 0;
    GPU_TRY(find_devices(&self->instance, devices, &count));
    if (device_index >= count) {
        return VK_ERROR_INITIALIZATION_FAILED;
    }
    vkGetPhysicalDeviceProperties(devices[device_index], &self->properties);
    vkGetPhysicalDeviceMemoryProperties(devices[device_index], &self->memory);
    GPU_TRY(make_queue(self, devices[device_index]));
    GPU_TRY(make_descriptor_set(self));
    return make_pipeline(self, shader);
}

void gpu_close(gpu *self) {
    if (self->device) {
        vkDestroyPipeline(self->device, self->pipeline, NULL);
        vkDestroyPipelineLayout(self->device, self->layout, NULL);
        vkDestroyDescriptorPool(self->device, self->set_pool, NULL);
        vkDestroyDescriptorSetLayout(self->device, self->set_layout, NULL);
        vkDestroyCommandPool(self->device, self->command_pool, NULL);
        vkDestroyDevice(self->device, NULL);
    }
    vkDestroyInstance(self->instance, NULL);
}
