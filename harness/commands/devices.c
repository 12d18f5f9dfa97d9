#include "harness/commands/commands.h"
#include "harness/session/targets.h"
#include "reports/results/identity_json.h"
#include "reports/results/record_json.h"
#include "util/memory.h"
#include "util/text.h"

#include <fnmatch.h>
#include <stdlib.h>

static void print_row(const char *label, const char *text) {
    if (text && *text) {
        printf("    %-10s", label);
        qc_text_print(stdout, text);
        putchar('\n');
    }
}

static void print_sizes(const qc_identity *device) {
    if (device->min_subgroup_size < device->max_subgroup_size) {
        printf("    %-10s%u, or from %u to %u\n", "subgroup", device->subgroup_size,
               device->min_subgroup_size, device->max_subgroup_size);
    } else if (device->subgroup_size) {
        printf("    %-10s%u\n", "subgroup", device->subgroup_size);
    }
    for (size_t i = 0; i < device->heap_count; i++) {
        printf("    %-10s%.0f MiB, %s\n", i == 0 ? "heaps" : "",
               (double)device->heaps[i].bytes / 0x1p20,
               device->heaps[i].device_local ? "device-local" : "host");
    }
}

/* The matrix configurations are among the features, so that --require-feature takes them. */
static void print_features(const qc_identity *device, const char *label, bool matrices) {
    for (size_t i = 0; i < device->features.count; i++) {
        const char *name = device->features.items[i];
        if ((fnmatch("matrix[0-9]*", name, 0) == 0) == matrices) {
            print_row(label, name);
            label = "";
        }
    }
}

static void print_accelerated(const qc_identity *device) {
    if (device->accelerated.count == 0 &&
        qc_strings_has(&device->features, "shaderIntegerDotProduct")) {
        print_row("dot", "no form is accelerated");
    }
    for (size_t i = 0; i < device->accelerated.count; i++) {
        char *property = qc_format("%sAccelerated", device->accelerated.items[i]);
        print_row(i == 0 ? "dot" : "", property);
        free(property);
    }
}

static void print_target(const qc_target *target) {
    const qc_identity *device = &target->identity;
    printf("%-4zu", target->number);
    qc_text_print(stdout, device->name);
    putchar('\n');
    print_row("slug", target->slug.text);
    print_row("driver", device->driver_name);
    print_row("version", device->driver_version);
    print_row("info", device->driver_info);
    print_row("API", device->api_version);
    print_row("type", device->type);
    print_row("manifest", target->manifest);
    if (target->death) {
        print_row("died", target->death->reason);
        print_row("output", target->death->output);
    }
    print_sizes(device);
    print_accelerated(device);
    print_features(device, "matrices", true);
    print_features(device, "features", false);
}

static void print_json(const qc_session *session) {
    json_t *list = json_array();
    for (size_t i = 0; i < session->target_count; i++) {
        const qc_target *target = &session->targets[i];
        json_t *entry =
            json_pack("{s:I, s:s, s:o, s:o*}", "index", (json_int_t)target->number, "slug",
                      target->slug.text, "manifest", qc_text_json(target->manifest), "died",
                      target->death ? qc_record_to_json(target->death) : NULL);
        json_object_update_new(entry, qc_identity_to_json(&target->identity));
        json_array_append_new(list, entry);
    }
    json_dumpf(list, stdout, JSON_INDENT(2) | JSON_ENSURE_ASCII);
    putchar('\n');
    json_decref(list);
}

static int devices(const qc_options *options) {
    qc_session session = {0};
    qc_error error;
    int code = QC_EXIT_OK;
    if (!qc_session_begin(&session, options, &error) ||
        !qc_session_find_devices(&session, &error)) {
        qc_session_end(&session);
        return qc_refuse(&error);
    }
    for (size_t i = 0; i < session.target_count; i++) {
        code = session.targets[i].death ? QC_EXIT_UNEXPECTED : code;
        if (!options->json) {
            print_target(&session.targets[i]);
        }
    }
    if (options->json) {
        print_json(&session);
    }
    qc_session_end(&session);
    return code;
}

const qc_command_row qc_command_devices = {
    .name = "devices",
    .usage = "[DEVICES] [--json]",
    .summary = "list every device of every driver",
    .details =
        "Lists each device with its identity, its subgroup sizes and heaps, the dot products that "
        "it accelerates, its matrix configurations, and the features that kernels ask for. Every "
        "driver is loaded in a process of its own; one that dies is listed with the cause, "
        "and makes the exit code 1.",
    .groups = QC_GROUPS_DEVICES | QC_GROUP_JSON,
    .main = devices,
};
