#include "harness/session/manifest_json.h"

#include "util/json.h"

#include <errno.h>
#include <fnmatch.h>
#include <string.h>
#include <unistd.h>

bool qc_manifest_check(const char *path, qc_error *error) {
    if (access(path, R_OK) != 0) {
        return qc_error_set(error, "cannot read the driver manifest %s: %s", path, strerror(errno));
    }
    if (fnmatch("*.json", path, 0) != 0 || strchr(path, ':')) {
        return qc_error_set(
            error,
            "--driver %s: the Vulkan loader takes only a manifest whose path ends in "
            ".json and has no colon",
            path);
    }
    json_error_t flaw;
    json_t *manifest = json_load_file(path, 0, &flaw);
    bool good = qc_json_text(json_object_get(manifest, "ICD"), "library_path") ||
                qc_error_set(error, "%s is not a driver manifest: %s", path,
                             manifest ? "it has no ICD.library_path" : flaw.text);
    json_decref(manifest);
    return good;
}
