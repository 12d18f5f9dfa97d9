/* A Vulkan layer that makes a sound driver misbehave. It serves one instance and one device.
 *
 *     FAULT_CALL     the function in which it happens
 *     FAULT_ACTION   crash, hang, exit, or error: the call's typical failure
 *     FAULT_DRIVER   optional: only where VK_DRIVER_FILES holds this text
 *     FAULT_ONCE     optional: only while no folder has this name; it then makes one
 *     FAULT_EVERY    optional: only on every Nth such call of a process
 *     FAULT_CASE     optional: only while the last line of FAULT_JOURNAL starts this case
 *     FAULT_LOG      optional: a file that gains a line of constants for each new pipeline
 *     FAULT_DEVICE_LOG   optional: one that gains a line for each new device
 */
#define VK_NO_PROTOTYPES
#include "tests/vulkan/imitation.h"

#include <vulkan/vk_layer.h>

#include <signal.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

static PFN_vkGetInstanceProcAddr next_in_instance;
static PFN_vkGetDeviceProcAddr next_in_device;
/* Looked up at once: later the loader answers with the top of the chain. */
static PFN_vkEnumeratePhysicalDevices next_enumerate;
static PFN_vkCreateDevice next_create_device;
static VkDevice own_device;

#define NEXT(device, name) ((PFN_##name)next_in_device(device, #name))

static const char *setting(const char *name) {
    const char *value = getenv(name);
    return value ? value : "";
}

static bool case_is_due(void) {
    if (!*setting("FAULT_CASE")) {
        return true;
    }
    char wanted[512];
    char line[4096];
    bool due = false;
    (void)snprintf(wanted, sizeof wanted, "\"start\":\"%s\"", setting("FAULT_CASE"));
    FILE *journal = fopen(setting("FAULT_JOURNAL"), "r");
    while (journal && fgets(line, sizeof line, journal)) {
        due = strstr(line, wanted) != NULL;
    }
    return journal && fclose(journal) == 0 && due;
}

/* True where the call is to return an error. */
static bool strikes(const char *call) {
    if (strcmp(call, setting("FAULT_CALL")) != 0 ||
        !strstr(setting("VK_DRIVER_FILES"), setting("FAULT_DRIVER")) || !case_is_due()) {
        return false;
    }
    static unsigned long calls;
    const unsigned long period = strtoul(setting("FAULT_EVERY"), NULL, 10);
    if (period > 0 && ++calls % period != 0) {
        return false;
    }
    if (*setting("FAULT_ONCE") && mkdir(setting("FAULT_ONCE"), 0777) != 0) {
        return false;
    }
    const char *action = setting("FAULT_ACTION");
    (void)fprintf(stderr, "fault layer: %s in %s\n", action, call);
    if (strcmp(action, "crash") == 0) {
        (void)signal(SIGSEGV, SIG_DFL);
        (void)raise(SIGSEGV);
    }
    if (strcmp(action, "exit") == 0) {
        _exit(0);
    }
    while (strcmp(action, "hang") == 0) {
        pause();
    }
    return true;
}

/* The loader's two link structs start alike. */
static void *find_link(const void *chain, VkStructureType type) {
    const VkLayerInstanceCreateInfo *entry = chain;
    while (entry->sType != type || entry->function != VK_LAYER_LINK_INFO) {
        entry = entry->pNext;
    }
    return (void *)entry;
}

static void add_line(const char *variable, const VkSpecializationInfo *constants) {
    FILE *log = *setting(variable) ? fopen(setting(variable), "a") : NULL;
    if (log) {
        for (size_t i = 0; constants && i < constants->dataSize; i++) {
            (void)fprintf(log, "%02x", ((const unsigned char *)constants->pData)[i]);
        }
        (void)fputc('\n', log);
        (void)fclose(log);
    }
}

static VkResult create_instance(const VkInstanceCreateInfo *info,
                                const VkAllocationCallbacks *allocator, VkInstance *instance) {
    VkLayerInstanceCreateInfo *link =
        find_link(info->pNext, VK_STRUCTURE_TYPE_LOADER_INSTANCE_CREATE_INFO);
    next_in_instance = link->u.pLayerInfo->pfnNextGetInstanceProcAddr;
    link->u.pLayerInfo = link->u.pLayerInfo->pNext;
    if (strikes("vkCreateInstance")) {
        return VK_ERROR_OUT_OF_HOST_MEMORY;
    }
    VkResult result = ((PFN_vkCreateInstance)next_in_instance(NULL, "vkCreateInstance"))(
        info, allocator, instance);
    if (result == VK_SUCCESS) {
        next_enumerate = (PFN_vkEnumeratePhysicalDevices)next_in_instance(
            *instance, "vkEnumeratePhysicalDevices");
        next_create_device = (PFN_vkCreateDevice)next_in_instance(*instance, "vkCreateDevice");
    }
    return result;
}

static VkResult enumerate_devices(VkInstance instance, uint32_t *count, VkPhysicalDevice *devices) {
    return strikes("vkEnumeratePhysicalDevices") ? VK_ERROR_OUT_OF_HOST_MEMORY
                                                 : next_enumerate(instance, count, devices);
}

static VkResult create_device(VkPhysicalDevice physical, const VkDeviceCreateInfo *info,
                              const VkAllocationCallbacks *allocator, VkDevice *device) {
    VkLayerDeviceCreateInfo *link =
        find_link(info->pNext, VK_STRUCTURE_TYPE_LOADER_DEVICE_CREATE_INFO);
    next_in_device = link->u.pLayerInfo->pfnNextGetDeviceProcAddr;
    link->u.pLayerInfo = link->u.pLayerInfo->pNext;
    add_line("FAULT_DEVICE_LOG", NULL);
    return strikes("vkCreateDevice") ? VK_ERROR_INITIALIZATION_FAILED
                                     : next_create_device(physical, info, allocator, device);
}

static void destroy_device(VkDevice device, const VkAllocationCallbacks *allocator) {
    strikes("vkDestroyDevice");
    NEXT(device, vkDestroyDevice)(device, allocator);
}

static VkResult create_pipelines(VkDevice device, VkPipelineCache cache, uint32_t count,
                                 const VkComputePipelineCreateInfo *infos,
                                 const VkAllocationCallbacks *allocator, VkPipeline *pipelines) {
    if (strikes("vkCreateComputePipelines")) {
        *pipelines = VK_NULL_HANDLE;
        return VK_ERROR_UNKNOWN;
    }
    add_line("FAULT_LOG", infos->stage.pSpecializationInfo);
    return NEXT(device, vkCreateComputePipelines)(device, cache, count, infos, allocator,
                                                  pipelines);
}

static VkResult allocate_memory(VkDevice device, const VkMemoryAllocateInfo *info,
                                const VkAllocationCallbacks *allocator, VkDeviceMemory *memory) {
    return strikes("vkAllocateMemory")
               ? VK_ERROR_OUT_OF_DEVICE_MEMORY
               : NEXT(device, vkAllocateMemory)(device, info, allocator, memory);
}

static VkResult wait_for_fences(VkDevice device, uint32_t count, const VkFence *fences,
                                VkBool32 all, uint64_t timeout) {
    VkResult result = NEXT(device, vkWaitForFences)(device, count, fences, all, timeout);
    return strikes("vkWaitForFences") ? VK_ERROR_DEVICE_LOST : result;
}

/* Its error is to do nothing. */
static void dispatch(VkCommandBuffer commands, uint32_t x, uint32_t y, uint32_t z) {
    if (!strikes("vkCmdDispatch")) {
        NEXT(own_device, vkCmdDispatch)(commands, x, y, z);
    }
}

static PFN_vkVoidFunction own_function(const char *name, bool of_instance);

static PFN_vkVoidFunction find_in_device(VkDevice device, const char *name) {
    own_device = device;
    PFN_vkVoidFunction own = own_function(name, false);
    return imitate(name, own ? own : next_in_device(device, name));
}

static PFN_vkVoidFunction find_in_instance(VkInstance instance, const char *name) {
    PFN_vkVoidFunction own = own_function(name, true);
    return imitate(name, own || !next_in_instance ? own : next_in_instance(instance, name));
}

static PFN_vkVoidFunction own_function(const char *name, bool of_instance) {
    static const struct {
        const char *name;
        bool of_instance;
        PFN_vkVoidFunction function;
    } functions[] = {
        {"vkGetInstanceProcAddr", true, (PFN_vkVoidFunction)find_in_instance},
        {"vkCreateInstance", true, (PFN_vkVoidFunction)create_instance},
        {"vkEnumeratePhysicalDevices", true, (PFN_vkVoidFunction)enumerate_devices},
        {"vkCreateDevice", true, (PFN_vkVoidFunction)create_device},
        {"vkGetDeviceProcAddr", false, (PFN_vkVoidFunction)find_in_device},
        {"vkDestroyDevice", false, (PFN_vkVoidFunction)destroy_device},
        {"vkCreateComputePipelines", false, (PFN_vkVoidFunction)create_pipelines},
        {"vkAllocateMemory", false, (PFN_vkVoidFunction)allocate_memory},
        {"vkCmdDispatch", false, (PFN_vkVoidFunction)dispatch},
        {"vkWaitForFences", false, (PFN_vkVoidFunction)wait_for_fences},
    };
    for (size_t i = 0; i < sizeof functions / sizeof *functions; i++) {
        if (strcmp(functions[i].name, name) == 0 && (of_instance || !functions[i].of_instance)) {
            return functions[i].function;
        }
    }
    return NULL;
}

VkResult vkNegotiateLoaderLayerInterfaceVersion(VkNegotiateLayerInterface *pVersionStruct) {
    pVersionStruct->loaderLayerInterfaceVersion = 2;
    pVersionStruct->pfnGetInstanceProcAddr = find_in_instance;
    pVersionStruct->pfnGetDeviceProcAddr = find_in_device;
    return VK_SUCCESS;
}
