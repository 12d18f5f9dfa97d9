#include "harness/commands/commands.h"
#include "harness/session/targets.h"
#include "reports/results/identity_json.h"
#include "reports/results/record_json.h"
#include "util/text.h"

static void print_row(const char *label, const char *text) {
    if (text && *text) {
        printf("    %-10s", label);
        qc_text_print(stdout, text);
        putchar('\n');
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
    for (size_t i = 0; i < device->features.count; i++) {
        print_row(i == 0 ? "features" : "", device->features.items[i]);
    }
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
    .details = "Lists each device with its identity and the features that kernels ask for. Every "
               "driver is loaded in a process of its own; one that dies is listed with the cause, "
               "and makes the exit code 1.",
    .groups = QC_GROUPS_DEVICES | QC_GROUP_JSON,
    .main = devices,
};
