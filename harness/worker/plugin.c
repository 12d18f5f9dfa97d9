#include "harness/worker/plugin.h"

#include "cases/random.h"
#include "harness/os/library.h"
#include "harness/python/backend.h"
#include "harness/worker/catalogue.h"
#include "harness/worker/isolation.h"
#include "util/memory.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

typedef struct kernel_copy {
    qc_kernel kernel; /* first, so that a pointer to it leads here */
    const qc_kernel *original;
} kernel_copy;

struct qc_plugin {
    qc_backend backend;
    qc_catalogue catalogue;
    kernel_copy copies[QC_MAX_KERNELS];
    const qc_kernel *kernels[QC_MAX_KERNELS];
    uint64_t hash;
    bool in_python;
};

void qc_struct_read(void *to, size_t size, const void *from) {
    uint32_t written = 0;
    if (from) {
        memcpy(&written, from, sizeof written);
    }
    memset(to, 0, size);
    if (written) {
        memcpy(to, from, written < size ? written : size);
    }
}

/* Journals and results hold it, so it must never change. */
static bool hash_library(const char *path, uint64_t *hash, qc_error *error) {
    FILE *file = fopen(path, "rbe");
    if (!file) {
        return qc_error_set(error, "cannot read %s: %s", path, strerror(errno));
    }
    for (uint64_t word = 0; fread(&word, 1, sizeof word, file) > 0; word = 0) {
        *hash = qc_hash_number(*hash, word);
    }
    (void)fclose(file);
    return true;
}

static const qc_backend *find_backend(qc_plugin *plugin, const char *library, qc_error *error) {
    char *path = NULL;
    qc_isolation_enter();
    qc_function *entry = qc_library_load(library, "qconform_backend", &path, error);
    const qc_backend *backend = entry ? ((const qc_backend *(*)(void))entry)() : NULL;
    qc_isolation_leave();
    if (entry && !backend) {
        qc_error_set(error, "its qconform_backend() returns NULL");
    }
    backend = backend && hash_library(path, &plugin->hash, error) ? backend : NULL;
    free(path);
    return backend;
}

static const qc_backend *find_python_backend(qc_plugin *plugin, const char *path, qc_error *error) {
    if (!hash_library(path, &plugin->hash, error)) {
        return NULL;
    }
    qc_isolation_enter();
    const qc_backend *backend = qc_python_backend_load(path, error);
    qc_isolation_leave();
    return backend;
}

static bool check_backend(const qc_backend *backend, qc_error *error) {
    if (backend->interface_version > QC_INTERFACE_VERSION) {
        return qc_error_set(error,
                            "it is written for interface version %u, newer than this release's %d",
                            backend->interface_version, QC_INTERFACE_VERSION);
    }
    const struct {
        const char *name;
        bool given;
    } members[] = {
        {"struct_size", backend->struct_size != 0},
        {"interface_version", backend->interface_version != 0},
        {"name", backend->name != NULL},
        {"catalogue", backend->catalogue != NULL},
        {"list_devices", backend->list_devices != NULL},
        {"open", backend->open != NULL},
        {"close", backend->close != NULL},
        {"prepare", backend->prepare != NULL},
        {"execute", backend->execute != NULL},
        {"release", backend->release != NULL},
    };
    for (size_t i = 0; i < QC_COUNT(members); i++) {
        if (!members[i].given) {
            return qc_error_set(error, "its qc_backend has no %s", members[i].name);
        }
    }
    return true;
}

static bool copy_catalogue(qc_plugin *plugin, qc_error *error) {
    qc_catalogue *catalogue = &plugin->catalogue;
    qc_struct_read(catalogue, sizeof *catalogue, plugin->backend.catalogue);
    if (!catalogue->struct_size) {
        return qc_error_set(error, "its catalogue has no struct_size");
    }
    if (!catalogue->kernels || catalogue->kernel_count - 1 >= QC_MAX_KERNELS) {
        return qc_error_set(error, "its catalogue must have 1 to %d kernels", QC_MAX_KERNELS);
    }
    for (uint32_t i = 0; i < catalogue->kernel_count; i++) {
        kernel_copy *copy = &plugin->copies[i];
        copy->original = catalogue->kernels[i];
        qc_struct_read(&copy->kernel, sizeof copy->kernel, copy->original);
        if (!copy->kernel.struct_size) {
            return qc_error_set(error, "kernel %u of its catalogue is NULL, or has no struct_size",
                                i);
        }
        if (plugin->backend.interface_version < 2) {
            /* It lies in that interface's trailing padding, which struct_size covers. */
            copy->kernel.since = 0;
            copy->kernel.flags |= QC_KERNEL_NO_EXTREME_SCALES;
        }
        if (copy->kernel.flags & QC_KERNEL_RESIZES && !plugin->backend.resize) {
            return qc_error_set(
                error, "kernel %u has QC_KERNEL_RESIZES, but its qc_backend has no resize", i);
        }
        plugin->kernels[i] = &copy->kernel;
    }
    catalogue->kernels = plugin->kernels;
    plugin->backend.catalogue = catalogue;
    return qc_catalogue_check(catalogue, plugin->backend.interface_version, error);
}

qc_plugin *qc_plugin_load(const char *library, qc_error *error) {
    qc_plugin *plugin = qc_allocate(1, sizeof *plugin);
    plugin->in_python = qc_is_python_backend(library);
    const qc_backend *given = plugin->in_python ? find_python_backend(plugin, library, error)
                                                : find_backend(plugin, library, error);
    qc_struct_read(&plugin->backend, sizeof plugin->backend, given);
    if (!given || !check_backend(&plugin->backend, error) || !copy_catalogue(plugin, error)) {
        qc_plugin_free(plugin);
        return NULL;
    }
    return plugin;
}

const qc_backend *qc_plugin_backend(const qc_plugin *plugin) {
    return &plugin->backend;
}

const qc_kernel *qc_plugin_kernel(const qc_kernel *copy) {
    return ((const kernel_copy *)copy)->original;
}

uint64_t qc_plugin_hash(const qc_plugin *plugin) {
    return plugin->hash;
}

void qc_plugin_free(qc_plugin *plugin) {
    if (plugin && plugin->in_python) {
        qc_python_backend_unload();
    }
    free(plugin);
}
