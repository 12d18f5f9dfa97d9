/* Finding a session's devices. */
#include "harness/session/session.h"
#include "reports/results/identity_json.h"

#include "harness/session/manifests.h"

#include <errno.h>
#include <fnmatch.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static qc_target *add_target(qc_session *session, const char *manifest, json_t *identity) {
    session->targets = qc_grow(session->targets, session->target_count, sizeof(qc_target));
    qc_target *target = &session->targets[session->target_count];
    *target = (qc_target){.manifest = manifest ? qc_format("%s", manifest) : NULL,
                          .number = session->target_count++,
                          .identity = identity};
    return target;
}

static void free_target(qc_target *target) {
    free(target->manifest);
    json_decref(target->identity);
    json_decref(target->death);
}

/* `named`: the user asked for this driver. Most installed ones find no hardware, and that is fine.
 */
static bool list_driver(qc_session *session, const char *manifest, bool named, qc_error *error) {
    json_t *record = qc_session_ask(session, "list", manifest);
    json_t *devices = json_object_get(record, "devices");
    const char *reason = qc_member(record, "reason");
    bool good = true;
    if (qc_json_fatal(record)) {
        json_t *identity = json_object();
        qc_member_set(identity, "name", "%s",
                      manifest ? basename(manifest) : session->backend_name);
        add_target(session, manifest, identity)->death = json_incref(record);
    } else if (reason) {
        good = qc_error_set(error, "cannot list devices: %s", reason);
    } else if (named && json_array_size(devices) == 0) {
        good = qc_error_set(
            error,
            "the driver %s has no device: its library does not load, or finds no "
            "hardware. `VK_LOADER_DEBUG=error,warn qconform run --no-fork` tells which",
            manifest);
    }
    for (size_t i = 0; !reason && i < json_array_size(devices); i++) {
        add_target(session, manifest, json_incref(json_array_get(devices, i)))->index = (uint32_t)i;
    }
    json_decref(record);
    return good;
}

static bool check_manifest(const char *path, qc_error *error) {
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
    bool good = qc_member(json_object_get(manifest, "ICD"), "library_path") ||
                qc_error_set(error, "%s is no driver manifest: %s", path,
                             manifest ? "it has no ICD.library_path" : flaw.text);
    json_decref(manifest);
    return good;
}

static bool list_drivers(qc_session *session, qc_error *error) {
    const qc_strings *named = &session->options->drivers;
    qc_dictionary manifests = {0};
    bool good = true;
    for (size_t i = 0; good && i < named->count; i++) {
        good = check_manifest(named->items[i], error);
        qc_dictionary_add(&manifests, named->items[i]);
    }
    /* A plug-in need not use Vulkan at all, so it is asked once. So is Android's loader, which has
     * no manifests. */
    if (named->count == 0 && !session->options->backend) {
        qc_manifests_find(&manifests);
    }
    if (manifests.count == 0) {
        good = list_driver(session, NULL, false, error);
    }
    for (uint32_t i = 1; good && i <= manifests.count; i++) {
        good = list_driver(session, qc_dictionary_text(&manifests, i), named->count > 0, error);
    }
    qc_dictionary_free(&manifests);
    return good;
}

static void make_slugs(qc_session *session) {
    qc_identity *typed = qc_allocate(session->target_count, sizeof *typed);
    const qc_identity **identities = qc_allocate(session->target_count, sizeof(void *));
    qc_slug *slugs = qc_allocate(session->target_count, sizeof *slugs);
    for (size_t i = 0; i < session->target_count; i++) {
        typed[i] = qc_identity_from_json(session->targets[i].identity);
        identities[i] = &typed[i];
    }
    qc_slugs_make(identities, session->target_count, slugs);
    for (size_t i = 0; i < session->target_count; i++) {
        session->targets[i].slug = slugs[i];
        qc_identity_free(&typed[i]);
    }
    free(slugs);
    free(typed);
    free(identities);
}

/* A number is an index where there is such a device, and otherwise part of a name, as 4090 is. */
static bool matches(const qc_session *session, const qc_target *target, const char *wish) {
    unsigned long long number = strtoull(wish, NULL, 10);
    bool digits = wish[strspn(wish, "0123456789")] == '\0';
    if (digits && (number < session->listed_count || strlen(wish) < 3)) {
        return number == target->number;
    }
    return strcmp(target->slug.text, wish) == 0 ||
           strcasestr(qc_member(target->identity, "name"), wish) != NULL;
}

/* A wish that no device meets may have been meant for one of a driver that died. */
static bool mark_wish(const qc_session *session, const char *wish, bool *chosen, qc_error *error) {
    bool met = false;
    for (int round = 0; round < 2 && !met; round++) {
        for (size_t i = 0; i < session->target_count; i++) {
            const qc_target *target = &session->targets[i];
            if (round == 0 ? matches(session, target, wish) : target->death != NULL) {
                chosen[i] = met = true;
            }
        }
    }
    qc_error_set(error, "no device matches --device %s. There are:", wish);
    for (size_t i = 0; i < session->target_count; i++) {
        qc_error_set(error, "%s%s %zu, %s", error->text, i ? ";" : "", i,
                     qc_member(session->targets[i].identity, "name"));
    }
    return met;
}

static bool choose(qc_session *session, qc_error *error) {
    const qc_strings *wishes = &session->options->devices;
    bool *chosen = qc_allocate(session->target_count, sizeof *chosen);
    bool good = true;
    for (size_t i = 0; good && i < wishes->count; i++) {
        good = mark_wish(session, wishes->items[i], chosen, error);
    }
    session->target_count = 0;
    for (size_t i = 0; i < session->listed_count; i++) {
        if (chosen[i] || wishes->count == 0) {
            session->targets[session->target_count++] = session->targets[i];
        } else {
            free_target(&session->targets[i]);
        }
    }
    free(chosen);
    return good;
}

bool qc_session_find_devices(qc_session *session, qc_error *error) {
    if (!list_drivers(session, error)) {
        return false;
    }
    session->listed_count = session->target_count;
    if (session->target_count == 0) {
        return qc_error_set(error, session->options->backend
                                       ? "the backend has no device"
                                       : "there is no Vulkan device. Install a driver (Debian: "
                                         "mesa-vulkan-drivers), or name one with --driver");
    }
    make_slugs(session);
    if (!choose(session, error)) {
        return false;
    }
    /* Again, so that a device's folder does not depend on devices that were left out. */
    make_slugs(session);
    return true;
}

void qc_session_end(qc_session *session) {
    for (size_t i = 0; i < session->target_count; i++) {
        free_target(&session->targets[i]);
    }
    free(session->targets);
    free(session->own_catalogue);
    json_decref(session->description);
    *session = (qc_session){0};
}
