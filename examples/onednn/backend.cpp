// oneDNN's int8 primitives as a qconform backend. They run on the CPU.
#include "operations.h"

#include <omp.h>

namespace {

constexpr uint32_t nchw = QC_BIT(QC_LAYOUT_NCHW), nhwc = QC_BIT(QC_LAYOUT_NHWC);

qc_kernel make_kernel(const char *name, qc_op op, uint32_t layouts, operation_maker *make) {
    qc_kernel kernel{};
    kernel.struct_size = sizeof kernel;
    kernel.name = name;
    kernel.op = op;
    kernel.user = reinterpret_cast<const void *>(make);
    kernel.input_layouts = kernel.output_layouts = layouts;
    kernel.tile_channels = 16;
    kernel.rounding = op == QC_OP_DEQUANTIZE ? 0 : QC_ROUNDING_AFTER_ZERO_POINT;
    if (make == make_conversion) {
        kernel.schemes = QC_SCHEME_UINT8;
        kernel.flags = op == QC_OP_QUANTIZE ? QC_KERNEL_INFINITE_INPUTS : 0;
        return kernel;
    }
    // The input is uint8. For int8, oneDNN halves the weights on processors without VNNI.
    kernel.required_schemes = QC_SCHEME_UINT8 | QC_SCHEME_UINT8_INPUT | QC_SCHEME_INT32_BIAS;
    kernel.schemes = QC_SCHEME_F32_OUTPUT | QC_SCHEME_CLAMP;
    kernel.flags = op == QC_OP_LINEAR ? QC_KERNEL_ACCUMULATORS : QC_KERNEL_NO_CROPPING;
    if (make == make_matmul) {
        kernel.schemes |= QC_SCHEME_WEIGHT_ZERO_POINT | QC_SCHEME_BATCHED_WEIGHTS;
    } else if (make == make_inner_product) {
        // It has no zero points, so they are 0 as stored, for a uint8 input and an int8 output.
        kernel.required_schemes &= ~QC_SCHEME_UINT8;
        kernel.needs = QC_NEEDS_INPUT_ZERO_POINT | QC_NEEDS_OUTPUT_ZERO_POINT;
        kernel.input_zero_point = INT8_MIN;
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
    auto *make = reinterpret_cast<operation_maker *>(const_cast<void *>(stage.kernel->user));
    return attempt(message, [&] { *prepared = new operation(make(cpu_stream(), stage)); });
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
    static const qc_kernel all[] = {
        make_kernel("direct", QC_OP_CONV, nhwc, make_conv),
        make_kernel("reorder", QC_OP_QUANTIZE, nchw | nhwc, make_conversion),
        make_kernel("reorder", QC_OP_DEQUANTIZE, nchw | nhwc, make_conversion),
        make_kernel("direct", QC_OP_DECONV, nhwc, make_deconv),
        make_kernel("matmul", QC_OP_LINEAR, nchw, make_matmul),
        make_kernel("inner-product", QC_OP_LINEAR, nchw, make_inner_product)};
    static const qc_kernel *const kernels[] = {all, all + 1, all + 2, all + 3, all + 4, all + 5};
    static const qc_catalogue catalogue = {sizeof catalogue, kernels, std::size(kernels), 0};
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
