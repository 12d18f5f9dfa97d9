#include "harness/session/targets.h"

#include "harness/os/limits.h"
#include "harness/os/loader.h"
#include "harness/os/signals.h"
#include "harness/session/manifest_json.h"
#include "util/memory.h"
#include "util/text.h"

#include <stdlib.h>
#include <string.h>

static qc_target *add_target(qc_session *session, const char *manifest, qc_identity identity) {
    session->targets = qc_grow(session->targets, session->target_count, sizeof(qc_target));
    qc_target *target = &session->targets[session->target_count];
    *target = (qc_target){.manifest = qc_duplicate(manifest),
                          .number = session->target_count++,
                          .identity = identity};
    return target;
}

static void add_dead_driver(qc_session *session, const char *manifest, const qc_reply *reply) {
    const char *name = manifest ? manifest : session->backend_name;
    const char *slash = strrchr(name, '/');
    qc_target *target = add_target(session, manifest,
                                   (qc_identity){.name = qc_duplicate(slash ? slash + 1 : name)});
    const qc_record record = qc_record_copy(&reply->record);
    target->death = qc_clone(&record, sizeof record);
    target->blameless = reply->trouble != QC_TROUBLE_NONE;
}

/* `named`: the user asked for this driver. Most installed ones find no hardware, and that is fine.
 */
static bool list_driver(qc_session *session, const char *manifest, bool named, qc_error *error) {
    qc_reply reply = qc_session_ask(session, QC_ACTION_LIST, manifest);
    bool good = false;
    if (reply.trouble == QC_TROUBLE_REFUSED || qc_interruption()) {
        qc_error_set(error, "cannot list devices: %s", reply.record.reason);
    } else if (qc_reply_ends_worker(&reply)) {
        add_dead_driver(session, manifest, &reply);
        good = true;
    } else if (reply.record.reason) {
        qc_error_set(error, "cannot list devices: %s", reply.record.reason);
        qc_limits_describe(reply.near_limits, error);
    } else if (reply.device_count == 0 && reply.near_limits) {
        /* To the loader, a driver that cannot load is like one that finds no hardware. */
        qc_error_set(error, "%s shows no device, perhaps for lack of resources",
                     manifest ? manifest : session->backend_name);
        qc_limits_describe(reply.near_limits, error);
        good = !named;
        if (good) {
            qc_note("%s", error->text);
        }
    } else if (reply.device_count == 0 && named) {
        qc_error_set(error,
                     "the driver %s has no device: its library does not load, or finds no "
                     "hardware. `VK_LOADER_DEBUG=error,warn qconform run --no-fork` tells which",
                     manifest);
    } else {
        good = true;
        for (uint32_t i = 0; i < reply.device_count; i++) {
            add_target(session, manifest, qc_identity_copy(&reply.devices[i]))->index = i;
        }
    }
    qc_reply_free(&reply);
    return good;
}

/* Whether the loader finds a device although it is given no driver. It then takes drivers from
 * somewhere else, and a device that it lists for a manifest may be another driver's. */
static bool loader_overrides(const qc_session *session, qc_error *finding) {
    qc_options builtin_options = *session->options;
    builtin_options.backend = NULL;
    const qc_session builtin = {.options = &builtin_options};
    qc_reply reply = qc_session_ask(&builtin, QC_ACTION_LIST, "/dev/null/no-driver.json");
    const bool overrides = reply.device_count > 0;
    if (overrides) {
        qc_error_set(finding,
                     "the Vulkan loader lists %s whichever driver is asked for. The usual cause is "
                     "additional_drivers in a vk_loader_settings.json, as Vulkan Configurator "
                     "writes it; VK_LOADER_DEBUG=info vulkaninfo shows that file's path",
                     reply.devices[0].name);
    }
    qc_reply_free(&reply);
    return overrides;
}

static bool list_drivers(qc_session *session, qc_error *error) {
    const qc_strings *named = &session->options->drivers;
    qc_dictionary manifests = {0};
    bool good = true;
    for (size_t i = 0; good && i < named->count; i++) {
        good = qc_manifest_check(named->items[i], error);
        qc_dictionary_add(&manifests, named->items[i]);
    }
    /* A plug-in need not use Vulkan at all, so it is asked once. So is Android's loader, which has
     * no manifests. */
    if (named->count == 0 && !session->options->backend) {
        qc_loader_find_manifests(&manifests);
    }
    qc_error finding;
    if (good && manifests.count > 0 && loader_overrides(session, &finding)) {
        qc_dictionary_free(&manifests);
        if (named->count > 0) {
            return qc_error_set(error, "--driver cannot choose the driver: %s", finding.text);
        }
        qc_note("all drivers share their processes, because %s", finding.text);
        return list_driver(session, NULL, false, error);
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
    const qc_identity **identities = qc_allocate(session->target_count, sizeof(void *));
    qc_slug *slugs = qc_allocate(session->target_count, sizeof *slugs);
    for (size_t i = 0; i < session->target_count; i++) {
        identities[i] = &session->targets[i].identity;
    }
    qc_slugs_make(identities, session->target_count, slugs);
    for (size_t i = 0; i < session->target_count; i++) {
        session->targets[i].slug = slugs[i];
    }
    free(slugs);
    free(identities);
}

/* A number is an index where there is such a device, and otherwise part of a name, as 4090 is. */
static bool matches(const qc_session *session, const qc_target *target, const char *wish) {
    unsigned long long number = strtoull(wish, NULL, 10);
    bool digits = wish[strspn(wish, "0123456789")] == '\0';
    if (digits && (number < session->listed_count || strlen(wish) < 3)) {
        return number == target->number;
    }
    return strcmp(target->slug.text, wish) == 0 || qc_text_contains(target->identity.name, wish);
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
                     session->targets[i].identity.name);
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
            qc_target_free(&session->targets[i]);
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
    size_t blameless = 0;
    for (size_t i = 0; i < session->target_count; i++) {
        blameless += session->targets[i].blameless;
    }
    if (blameless == session->target_count) {
        qc_target_explain_death(session->targets, error);
        return false;
    }
    make_slugs(session);
    if (!choose(session, error)) {
        return false;
    }
    /* Again, so that a device's folder does not depend on devices that were left out. */
    make_slugs(session);
    return true;
}
