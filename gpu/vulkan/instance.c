#include "gpu/vulkan/instance.h"

#include "gpu/vulkan/leaks.h"

#include <stdlib.h>
#include <string.h>

static const char *const validation_layer = "VK_LAYER_KHRONOS_validation";

bool qc_extensions_have(const qc_extensions *extensions, const char *name) {
    for (uint32_t i = 0; i < extensions->count; i++) {
        if (strcmp(extensions->list[i].extensionName, name) == 0) {
            return true;
        }
    }
    return false;
}

static bool loader_has_extension(const char *name) {
    qc_extensions extensions = {0};
    vkEnumerateInstanceExtensionProperties(NULL, &extensions.count, NULL);
    extensions.list = qc_vk_array(extensions.count, sizeof *extensions.list);
    vkEnumerateInstanceExtensionProperties(NULL, &extensions.count, extensions.list);
    bool found = qc_extensions_have(&extensions, name);
    free(extensions.list);
    return found;
}

static uint32_t validation_layer_version(void) {
    uint32_t count = 0;
    vkEnumerateInstanceLayerProperties(&count, NULL);
    VkLayerProperties *layers = qc_vk_array(count, sizeof *layers);
    vkEnumerateInstanceLayerProperties(&count, layers);
    uint32_t version = 0;
    for (uint32_t i = 0; i < count && !version; i++) {
        if (strcmp(layers[i].layerName, validation_layer) == 0) {
            version = layers[i].specVersion;
        }
    }
    free(layers);
    return version;
}

static VKAPI_ATTR VkBool32 VKAPI_CALL note_objection(
    VkDebugUtilsMessageSeverityFlagBitsEXT severity, VkDebugUtilsMessageTypeFlagsEXT type,
    const VkDebugUtilsMessengerCallbackDataEXT *data, void *user) {
    (void)severity;
    (void)type;
    qc_instance *instance = user;
    const char *rule = data->pMessageIdName ? data->pMessageIdName : "message";
    if (instance->objections++ == 0) {
        qc_message_set(&instance->first_objection, "validation layer: %s: %s", rule,
                       data->pMessage);
        /* A reason is cut short, and the worker's output is not. */
        (void)fprintf(stderr, "%s: %s\n", rule, data->pMessage);
    }
    return VK_FALSE;
}

static VkResult create_instance(qc_instance *instance, bool validate) {
    const VkApplicationInfo application = {
        .sType = VK_STRUCTURE_TYPE_APPLICATION_INFO,
        .pApplicationName = "qconform",
        .apiVersion = VK_API_VERSION_1_1,
    };
    const VkValidationFeatureEnableEXT synchronization =
        VK_VALIDATION_FEATURE_ENABLE_SYNCHRONIZATION_VALIDATION_EXT;
    const VkValidationFeaturesEXT validation = {
        .sType = VK_STRUCTURE_TYPE_VALIDATION_FEATURES_EXT,
        .enabledValidationFeatureCount = 1,
        .pEnabledValidationFeatures = &synchronization,
    };
    const char *extensions[3];
    VkInstanceCreateInfo info = {
        .sType = VK_STRUCTURE_TYPE_INSTANCE_CREATE_INFO,
        .pApplicationInfo = &application,
        .ppEnabledLayerNames = &validation_layer,
        .ppEnabledExtensionNames = extensions,
    };
    if (loader_has_extension(VK_KHR_PORTABILITY_ENUMERATION_EXTENSION_NAME)) {
        info.flags = VK_INSTANCE_CREATE_ENUMERATE_PORTABILITY_BIT_KHR;
        extensions[info.enabledExtensionCount++] = VK_KHR_PORTABILITY_ENUMERATION_EXTENSION_NAME;
    }
    if (validate) {
        info.pNext = &validation;
        info.enabledLayerCount = 1;
        extensions[info.enabledExtensionCount++] = VK_EXT_DEBUG_UTILS_EXTENSION_NAME;
        extensions[info.enabledExtensionCount++] = VK_EXT_VALIDATION_FEATURES_EXTENSION_NAME;
        /* By default the layer falls silent after ten messages of a kind, and leaves what shaders
         * access out of its synchronization checks. */
        setenv("VK_LAYER_DUPLICATE_MESSAGE_LIMIT", "0", 0);
        setenv("VK_LAYER_SYNCVAL_SHADER_ACCESSES_HEURISTIC", "1", 0);
    }
    return vkCreateInstance(&info, NULL, &instance->handle);
}

static bool listen_to_layer(qc_instance *instance, qc_message *message) {
    const VkDebugUtilsMessengerCreateInfoEXT info = {
        .sType = VK_STRUCTURE_TYPE_DEBUG_UTILS_MESSENGER_CREATE_INFO_EXT,
        .messageSeverity = VK_DEBUG_UTILS_MESSAGE_SEVERITY_WARNING_BIT_EXT |
                           VK_DEBUG_UTILS_MESSAGE_SEVERITY_ERROR_BIT_EXT,
        .messageType = VK_DEBUG_UTILS_MESSAGE_TYPE_VALIDATION_BIT_EXT,
        .pfnUserCallback = note_objection,
        .pUserData = instance,
    };
    QC_VK(vkCreateDebugUtilsMessengerEXT, instance->handle, &info, NULL, &instance->messenger);
    return true;
}

static bool find_devices(qc_instance *instance, qc_message *message) {
    uint32_t count = 0;
    qc_leaks_ignore_begin();
    VkResult result = vkEnumeratePhysicalDevices(instance->handle, &count, NULL);
    qc_leaks_ignore_end();
    if (result == VK_ERROR_INITIALIZATION_FAILED) {
        return true; /* the loader's answer where no driver found its hardware */
    }
    if (!qc_vk_succeeded(result, "vkEnumeratePhysicalDevices", message)) {
        return false;
    }
    instance->devices = qc_vk_array(count, sizeof(VkPhysicalDevice));
    QC_VK(vkEnumeratePhysicalDevices, instance->handle, &count, instance->devices);
    instance->device_count = count;
    return true;
}

qc_outcome qc_instance_open(qc_instance *instance, bool validate, qc_message *message) {
    if (volkInitialize() != VK_SUCCESS) {
        qc_message_set(message, "cannot load the Vulkan loader (Debian: libvulkan1)");
        return QC_REFUSED;
    }
    instance->layer_version = validate ? validation_layer_version() : 0;
    if (validate && !instance->layer_version) {
        qc_message_set(message, "--validate needs %s (Debian: vulkan-validationlayers)",
                       validation_layer);
        return QC_REFUSED;
    }
    qc_leaks_ignore_begin();
    VkResult result = create_instance(instance, validate);
    qc_leaks_ignore_end();
    if (!qc_vk_succeeded(result, "vkCreateInstance", message)) {
        instance->handle = VK_NULL_HANDLE;
        if (result == VK_ERROR_LAYER_NOT_PRESENT && validate) {
            qc_message_set(message, "--validate: the loader cannot load %s", validation_layer);
            return QC_REFUSED;
        }
        return result == VK_ERROR_INCOMPATIBLE_DRIVER ? QC_OK : QC_ERROR;
    }
    volkLoadInstance(instance->handle);
    if (validate && !listen_to_layer(instance, message)) {
        return QC_ERROR;
    }
    return find_devices(instance, message) ? QC_OK : QC_ERROR;
}

void qc_instance_close(qc_instance *instance) {
    if (instance->messenger) {
        vkDestroyDebugUtilsMessengerEXT(instance->handle, instance->messenger, NULL);
    }
    if (instance->handle) {
        vkDestroyInstance(instance->handle, NULL);
    }
    free(instance->devices);
}
