/* A backend that only compiles. A case of width W has the pipeline "wW", and the variable
 * PIPELINE_W holds its "INSTRUCTIONS SPILLS WAVES MACHINE-CODE". PIPELINE_NAME replaces every name.
 */
#include "qconform/backend.h"

#include <stdlib.h>

static const qc_device_info device = {
    .struct_size = sizeof device,
    .name = "paper",
    .accelerated = (const char *const[]){"integerDotProduct4x8BitPackedSigned", NULL}};

static qc_outcome list_devices(qc_device_found *found, void *user, qc_message *message) {
    (void)message;
    found(user, &device);
    return QC_OK;
}

static qc_outcome open_device(const qc_open_parameters *parameters, qc_device_found *found,
                              void *user, void **session, qc_message *message) {
    (void)parameters;
    *session = NULL;
    return list_devices(found, user, message);
}

static void forget(void *handle) {
    (void)handle;
}

static qc_outcome prepare(void *session, const qc_problem *problem, void **prepared,
                          qc_message *message) {
    (void)session;
    (void)message;
    *prepared = (void *)problem;
    return QC_OK;
}

static qc_outcome execute(void *prepared, qc_message *message) {
    (void)prepared;
    (void)message;
    return QC_OK;
}

static qc_outcome compile(void *prepared, const qc_compile_parameters *parameters,
                          qc_message *message) {
    (void)message;
    const qc_problem *problem = prepared;
    const unsigned width = problem->stages[0]->input->w;
    char name[32];
    char variable[32];
    (void)snprintf(name, sizeof name, "w%u", width);
    (void)snprintf(variable, sizeof variable, "PIPELINE_%u", width);
    qc_statistic statistics[] = {
        {"Instructions", 0}, {"Spills", 0}, {"Max waves", 0}, {"Shader hash", width}};
    char *rest = getenv(variable);
    for (int i = 0; rest && i < 3; i++) {
        statistics[i].value = strtod(rest, &rest);
    }
    parameters->built(parameters->user,
                      &(qc_built_pipeline){
                          .struct_size = sizeof(qc_built_pipeline),
                          .name = getenv("PIPELINE_NAME") ? getenv("PIPELINE_NAME") : name,
                          .seconds = 0.25,
                          .statistics = statistics,
                          .statistic_count = rest ? 4 : 0,
                          .products = device.accelerated,
                          .machine_code = rest && *rest ? rest + 1 : NULL,
                      });
    return QC_OK;
}

const qc_backend *qconform_backend(void) {
    static const qc_kernel kernel = {.struct_size = sizeof kernel,
                                     .name = "copy",
                                     .op = QC_OP_REPACK,
                                     .input_layouts = QC_BIT(QC_LAYOUT_NCHW),
                                     .output_layouts = QC_BIT(QC_LAYOUT_NCHW)};
    static const qc_kernel *const kernels[] = {&kernel};
    static const qc_catalogue catalogue = {
        .struct_size = sizeof catalogue, .kernels = kernels, .kernel_count = 1};
    static const qc_backend backend = {.struct_size = sizeof backend,
                                       .interface_version = QC_INTERFACE_VERSION,
                                       .name = "compiling",
                                       .catalogue = &catalogue,
                                       .list_devices = list_devices,
                                       .open = open_device,
                                       .close = forget,
                                       .prepare = prepare,
                                       .execute = execute,
                                       .release = forget,
                                       .compile = compile};
    return &backend;
}
