#include "gpu/repro/source.h"

#include "gpu/repro/job_function.h"
#include "gpu/vulkan/features.h"
#include "util/strings.h"

#include <string.h>

extern const char qc_replay_source[];

static void add_if(bool is_used, const char *part, qc_strings *parts) {
    if (is_used) {
        qc_strings_add(parts, part);
    }
}

static void list_used_parts(const qc_repro *repro, qc_strings *parts) {
    const qc_job *job = repro->job;
    qc_feature_chain chain;
    qc_features_enable(job->features, repro->physical->traits.features, &chain);
    static const qc_feature_block no_features;
    const bool has_core_features =
        memcmp(chain.blocks->members, no_features.members, sizeof no_features.members) != 0;
    add_if(chain.requirement_count > 0, "EXTENSIONS", parts);
    add_if(chain.block_count > 1 || has_core_features, "FEATURES", parts);
    add_if(chain.subgroup_operations != 0, "SUBGROUPS", parts);
    add_if(job->features & QC_FEATURE(BUFFER_ADDRESS), "ADDRESSES", parts);
    add_if(job->image_count > 0, "IMAGES", parts);
    for (uint32_t i = 0; i < job->pipeline_count; i++) {
        add_if(job->pipelines[i].subgroup_size || job->pipelines[i].full_subgroups, "SUBGROUPS",
               parts);
    }
    for (const qc_expectation *const *entry = repro->expectations; *entry; entry++) {
        const qc_type type = (*entry)->tensor->type;
        qc_repro_check check;
        if (qc_repro_check_of(job, *entry, &check)) {
            add_if(type == QC_TYPE_F16 || type == QC_TYPE_F32, "FLOATS", parts);
            add_if((*entry)->gap_count > 0, "GAPS", parts);
            add_if((*entry)->feeds_later_stages, "STAGES", parts);
        }
    }
}

/* In replay.c a part lies between `#if USES_NAME` and the next `#endif`. */
void qc_print_source(FILE *out, const qc_repro *repro) {
    qc_strings parts = {0};
    list_used_parts(repro, &parts);
    bool in_part = false, is_kept = true;
    for (const char *line = qc_replay_source; *line;) {
        const int length = (int)strcspn(line, "\n");
        char part[32];
        if (strncmp(line, "#if ", 4) == 0 && sscanf(line, "#if USES_%31[A-Z]", part) == 1) {
            in_part = true;
            is_kept = qc_strings_has(&parts, part);
        } else if (in_part && strncmp(line, "#endif", 6) == 0) {
            in_part = false;
            is_kept = true;
        } else if (is_kept) {
            QC_PRINT("%.*s\n", length, line);
        }
        line += length + (line[length] == '\n');
    }
    qc_strings_free(&parts);
    qc_print_job_function(out, repro);
}
