/* A quantize on the CPU that changes its thread's floating-point modes, and leaves them so.
 *
 *     MODE    upward, downward, toward-zero or flush (denormals, on x86)
 *     WHEN    load, open or execute
 *     WRONG   if set, it rounds by that mode too
 */
#include "qconform/backend.h"

#include <fenv.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#ifdef __SSE__
#include <xmmintrin.h>
#endif

static int chosen = FE_TONEAREST;

static bool is_set(const char *name, const char *value) {
    const char *present = getenv(name);
    return present && strcmp(present, value) == 0;
}

static void change_modes(const char *when) {
    if (!is_set("WHEN", when)) {
        return;
    }
    chosen = is_set("MODE", "upward")        ? FE_UPWARD
             : is_set("MODE", "downward")    ? FE_DOWNWARD
             : is_set("MODE", "toward-zero") ? FE_TOWARDZERO
                                             : FE_TONEAREST;
    fesetround(chosen);
#ifdef __SSE__
    _mm_setcsr(_mm_getcsr() | (is_set("MODE", "flush") ? 0x8040 : 0));
#endif
}

__attribute__((constructor)) static void load(void) {
    change_modes("load");
}

static qc_outcome list_devices(qc_device_found *found, void *user, qc_message *message) {
    (void)message;
    found(user, &(qc_device_info){.struct_size = sizeof(qc_device_info), .name = "Rounding"});
    return QC_OK;
}

static qc_outcome open_device(const qc_open_parameters *parameters, qc_device_found *found,
                              void *user, void **session, qc_message *message) {
    (void)parameters;
    *session = NULL;
    change_modes("open");
    return list_devices(found, user, message);
}

static void do_nothing(void *handle) {
    (void)handle;
}

static qc_outcome prepare(void *session, const qc_problem *problem, void **prepared,
                          qc_message *message) {
    (void)session;
    *prepared = (void *)problem->stages[0];
    qc_message_set(message, "the backend's own rounding mode was not kept for it");
    return fegetround() == chosen ? QC_OK : QC_ERROR;
}

static qc_outcome execute(void *prepared, qc_message *message) {
    (void)message;
    const qc_stage *stage = prepared;
    const qc_tensor *output = stage->output;
    change_modes("execute");
    fenv_t own;
    fegetenv(&own);
    if (!getenv("WRONG")) {
        fesetenv(FE_DFL_ENV);
    }
    for (size_t i = 0; i < (size_t)output->n * output->c * output->h * output->w; i++) {
        float scaled = ((const float *)stage->input->data)[i] * output->inverse_scale;
        float shifted = nearbyintf(fminf(fmaxf(scaled, -1024), 1024)) + (float)output->zero_point;
        ((int8_t *)output->data)[i] = (int8_t)fminf(fmaxf(shifted, INT8_MIN), INT8_MAX);
    }
    fesetenv(&own);
    return QC_OK;
}

const qc_backend *qconform_backend(void) {
    static const qc_kernel kernel = {.struct_size = sizeof kernel,
                                     .name = "cpu",
                                     .op = QC_OP_QUANTIZE,
                                     .input_layouts = QC_BIT(QC_LAYOUT_NCHW),
                                     .output_layouts = QC_BIT(QC_LAYOUT_NCHW)};
    static const qc_kernel *const kernels[] = {&kernel};
    static const qc_catalogue catalogue = {sizeof catalogue, kernels, 1, 0};
    static const qc_backend backend = {.struct_size = sizeof backend,
                                       .interface_version = 1,
                                       .name = "rounding",
                                       .catalogue = &catalogue,
                                       .list_devices = list_devices,
                                       .open = open_device,
                                       .close = do_nothing,
                                       .prepare = prepare,
                                       .execute = execute,
                                       .release = do_nothing};
    return &backend;
}
