// oneDNN's int8 conv and reorders as a qconform backend. They run on the CPU.
#include "operations.h"

#include <omp.h>

namespace {

qc_kernel make_kernel(const char *name, qc_op op, uint32_t layouts) {
    qc_kernel kernel{};
    kernel.struct_size = sizeof kernel;
    kernel.name = name;
    kernel.op = op;
    kernel.input_layouts = kernel.output_layouts = layouts;
    kernel.tile_channels = 16;
    kernel.rounding = op == QC_OP_DEQUANTIZE ? 0 : QC_ROUNDING_AFTER_ZERO_POINT;
    if (op == QC_OP_CONV) {
        // The input is uint8. For int8, oneDNN halves the weights on processors without VNNI.
        kernel.required_schemes = QC_SCHEME_UINT8 | QC_SCHEME_UINT8_INPUT | QC_SCHEME_INT32_BIAS;
        kernel.schemes = QC_SCHEME_F32_OUTPUT | QC_SCHEME_CLAMP;
        kernel.flags = QC_KERNEL_NO_CROPPING;
    } else {
        kernel.schemes = QC_SCHEME_UINT8;
        kernel.flags = op == QC_OP_QUANTIZE ? QC_KERNEL_INFINITE_INPUTS : 0;
    }
    return kernel;
}

dnnl::stream &cpu_stream() {
    static const dnnl::engine engine(dnnl::engine::kind::cpu, 0);
    static dnnl::stream stream(engine);
    return stream;
}

// No exception may leave a backend.
template <typename Work> qc_outcome attempt(qc_message *message, Work work) {
    try {
        work();
        return QC_OK;
    } catch (const dnnl::error &error) {
        qc_message_set(message, "oneDNN %s", error.what());
        return error.status == dnnl_out_of_memory ? QC_OUT_OF_MEMORY : QC_UNABLE;
    }
}

qc_outcome prepare(void *, const qc_problem *problem, void **prepared, qc_message *message) {
    const qc_stage &stage = *problem->stages[0];
    return attempt(message, [&] {
        *prepared =
            new operation((stage.weights ? make_conv : make_conversion)(cpu_stream(), stage));
    });
}

qc_outcome execute(void *prepared, qc_message *message) {
    const auto &made = *static_cast<operation *>(prepared);
    return attempt(message, [&] {
        made.primitive.execute(cpu_stream(), made.arguments);
        cpu_stream().wait();
    });
}

// Its faults differ between instruction sets, so each is a device with a baseline of its own.
const char *device_name() {
    switch (dnnl::get_effective_cpu_isa()) {
    case dnnl::cpu_isa::avx2:
        return "AVX2";
    case dnnl::cpu_isa::avx512_core_vnni:
    case dnnl::cpu_isa::avx512_core_bf16:
        return "AVX512 VNNI";
    default:
        return "CPU";
    }
}

qc_outcome list_devices(qc_device_found *found, void *user, qc_message *) {
    qc_device_info cpu{};
    cpu.struct_size = sizeof cpu;
    cpu.name = device_name();
    cpu.driver_name = "oneDNN";
    cpu.type = "cpu";
    found(user, &cpu);
    return QC_OK;
}

qc_outcome open_cpu(const qc_open_parameters *parameters, qc_device_found *found, void *user,
                    void **session, qc_message *message) {
    if (parameters->options[0] || parameters->validate) {
        qc_message_set(message, "the oneDNN backend does not take %s",
                       parameters->options[0] ? parameters->options[0] : "--validate");
        return QC_REFUSED;
    }
    // qconform has a worker for each core already, and oneDNN picks its code by its threads.
    omp_set_num_threads(1);
    *session = nullptr;
    return list_devices(found, user, message);
}

} // namespace

const qc_backend *qconform_backend() {
    constexpr uint32_t nhwc = QC_BIT(QC_LAYOUT_NHWC), both = nhwc | QC_BIT(QC_LAYOUT_NCHW);
    static const qc_kernel conv = make_kernel("direct", QC_OP_CONV, nhwc);
    static const qc_kernel quantize = make_kernel("reorder", QC_OP_QUANTIZE, both);
    static const qc_kernel dequantize = make_kernel("reorder", QC_OP_DEQUANTIZE, both);
    static const qc_kernel *const kernels[] = {&conv, &quantize, &dequantize};
    static const qc_catalogue catalogue = {sizeof catalogue, kernels, 3, 0};
    static qc_backend backend{};
    backend.struct_size = sizeof backend;
    backend.interface_version = QC_INTERFACE_VERSION;
    backend.name = "onednn";
    backend.catalogue = &catalogue;
    backend.list_devices = list_devices;
    backend.open = open_cpu;
    backend.close = [](void *) {};
    backend.prepare = prepare;
    backend.execute = execute;
    backend.release = [](void *prepared) { delete static_cast<operation *>(prepared); };
    backend.chosen_kernel = [](void *prepared) {
        return static_cast<operation *>(prepared)->implementation;
    };
    return &backend;
}
