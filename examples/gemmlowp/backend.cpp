// gemmlowp as a qconform backend: a uint8 linear, and a conv or deconv as an im2col and one matrix
// product for each group.
#include <gemmlowp/public/gemmlowp.h>
#include <qconform/backend.h>

#include <algorithm>
#include <cmath>
#include <vector>

namespace {

using gemmlowp::MapOrder;
using gemmlowp::MatrixMap;
using channel_vector = gemmlowp::VectorMap<const int32_t, gemmlowp::VectorShape::Col>;

qc_kernel make_kernel(qc_op op) {
    qc_kernel kernel{};
    kernel.struct_size = sizeof kernel;
    kernel.name = "gemm";
    kernel.op = op;
    kernel.input_layouts = kernel.output_layouts = QC_BIT(QC_LAYOUT_NHWC);
    kernel.weight_layout = QC_LAYOUT_NHWC;
    kernel.required_schemes = QC_SCHEME_UINT8 | QC_SCHEME_UINT8_WEIGHTS | QC_SCHEME_INT32_BIAS;
    kernel.schemes = QC_SCHEME_WEIGHT_ZERO_POINT | QC_SCHEME_CHANNEL_ZERO_POINTS |
                     QC_SCHEME_ONE_WEIGHT_SCALE | QC_SCHEME_CLAMP;
    kernel.multiplier_bits = 31;
    kernel.rounding = QC_ROUNDING_TWICE;
    kernel.ties = QC_TIES_AWAY;
    return kernel;
}

// The stage, and what gemmlowp needs for each of its output channels.
struct prepared_conv {
    const qc_stage *stage;
    std::vector<int32_t> weight_offsets, biases, multipliers, exponents;
};

template <typename T> T value_or(const qc_tensor *tensor, size_t index, T otherwise) {
    return tensor ? static_cast<const T *>(tensor->data)[index] : otherwise;
}

qc_outcome prepare(void *, const qc_problem *problem, void **prepared, qc_message *message) {
    const qc_stage *stage = problem->stages[0];
    prepared_conv conv{stage, {}, {}, {}, {}};
    for (size_t channel = 0; channel < stage->weight_scales->w; channel++) {
        const double factor = double{stage->input->scale} *
                              value_or(stage->weight_scales, channel, 0.F) / stage->output->scale;
        int exponent = 0;
        const int64_t multiplier = std::llround(std::frexp(factor, &exponent) * 0x1p31);
        const int carry = multiplier >> 31; // it was rounded up to 2^31
        exponent += carry;
        if (exponent > 30) {
            qc_message_set(message, "gemmlowp shifts left by 30 at most");
            return QC_SKIP_DECLINED;
        }
        // Past the longest shift to the right, every result is 0.
        conv.multipliers.push_back(exponent < -31 ? 0 : multiplier >> carry);
        conv.exponents.push_back(std::max(exponent, -31));
        conv.biases.push_back(value_or(stage->bias, channel, 0));
        conv.weight_offsets.push_back(
            -value_or(stage->weight_zero_points, channel, stage->weights->zero_point));
    }
    *prepared = new prepared_conv(std::move(conv));
    return QC_OK;
}

// The input that meets a tap at an output, or -1 where a deconv has none.
int64_t position(const qc_stage &stage, qc_window window, int64_t at, int64_t tap) {
    if (stage.kernel->op == QC_OP_CONV) {
        return at * window.stride + tap * window.dilation - window.pad_before;
    }
    const int64_t spread = at - tap * window.dilation + window.pad_before;
    return spread % window.stride == 0 ? spread / window.stride : -1;
}

// For each output pixel, the inputs of one group under its window. Padding is the zero point.
std::vector<uint8_t> gather(const qc_stage &stage, size_t group) {
    const qc_tensor &input = *stage.input, &output = *stage.output;
    const size_t channels = stage.weights->c, taps = stage.height.taps * stage.width.taps;
    const size_t windows = size_t{output.n} * output.h * output.w;
    std::vector<uint8_t> columns(windows * taps * channels, input.zero_point);
    for (size_t index = 0; index < windows * taps; index++) {
        const size_t pixel = index / taps, tap = index % taps, image = pixel / output.w / output.h;
        const int64_t y =
            position(stage, stage.height, pixel / output.w % output.h, tap / stage.width.taps);
        const int64_t x = position(stage, stage.width, pixel % output.w, tap % stage.width.taps);
        if (y >= 0 && y < input.h && x >= 0 && x < input.w) {
            const size_t first = ((image * input.h + y) * input.w + x) * input.c + group * channels;
            std::copy_n(static_cast<const uint8_t *>(input.data) + first, channels,
                        &columns[index * channels]);
        }
    }
    return columns;
}

qc_outcome execute(void *prepared, qc_message *) {
    static gemmlowp::GemmContext context;
    const auto &conv = *static_cast<prepared_conv *>(prepared);
    const qc_stage &stage = *conv.stage;
    const qc_tensor &output = *stage.output, &weights = *stage.weights;
    // A linear's rows take the place of pixels, and its input is its own im2col.
    const bool linear = stage.kernel->op == QC_OP_LINEAR;
    const int channels = stage.weight_scales->w, filters = channels / stage.groups;
    const int depth = linear ? weights.w : weights.c * weights.h * weights.w;
    const int pixels = output.n * output.h * (linear ? 1 : output.w);
    for (size_t group = 0; group < stage.groups; group++) {
        const size_t first = group * filters;
        const auto of_group = [&](const std::vector<int32_t> &all) {
            return channel_vector(&all[first], filters);
        };
        const std::vector<uint8_t> columns = linear ? std::vector<uint8_t>() : gather(stage, group);
        const MatrixMap<const uint8_t, MapOrder::RowMajor> left(
            static_cast<const uint8_t *>(weights.data) + first * depth, filters, depth);
        const MatrixMap<const uint8_t, MapOrder::ColMajor> right(
            linear ? static_cast<const uint8_t *>(stage.input->data) : columns.data(), depth,
            pixels);
        MatrixMap<uint8_t, MapOrder::ColMajor> result(static_cast<uint8_t *>(output.data) + first,
                                                      filters, pixels, channels);
        const auto pipeline = std::make_tuple(
            gemmlowp::OutputStageBiasAddition<channel_vector>{of_group(conv.biases)},
            gemmlowp::OutputStageScaleInt32ByFixedPointAndExponentPC<gemmlowp::VectorShape::Col>{
                of_group(conv.multipliers), of_group(conv.exponents), output.zero_point},
            gemmlowp::OutputStageClamp{stage.output_min, stage.output_max},
            gemmlowp::OutputStageSaturatingCastToUint8{});
        gemmlowp::GemmWithOutputPipelinePC<uint8_t, uint8_t, gemmlowp::DefaultL8R8BitDepthParams>(
            &context, left, right, &result, of_group(conv.weight_offsets),
            gemmlowp::VectorDup<const int32_t, gemmlowp::VectorShape::Row>(-stage.input->zero_point,
                                                                           pixels),
            pipeline);
    }
    return QC_OK;
}

qc_outcome list_devices(qc_device_found *found, void *user, qc_message *) {
    qc_device_info cpu{};
    cpu.struct_size = sizeof cpu;
    cpu.name = "CPU";
    cpu.driver_name = "gemmlowp";
    cpu.type = "cpu";
    found(user, &cpu);
    return QC_OK;
}

qc_outcome open_cpu(const qc_open_parameters *parameters, qc_device_found *found, void *user,
                    void **session, qc_message *message) {
    if (parameters->options[0] || parameters->validate) {
        qc_message_set(message, "the gemmlowp backend does not take %s",
                       parameters->options[0] ? parameters->options[0] : "--validate");
        return QC_REFUSED;
    }
    *session = nullptr;
    return list_devices(found, user, message);
}

} // namespace

const qc_backend *qconform_backend() {
    static const qc_kernel conv = make_kernel(QC_OP_CONV), deconv = make_kernel(QC_OP_DECONV),
                           linear = make_kernel(QC_OP_LINEAR);
    static const qc_kernel *const kernels[] = {&conv, &deconv, &linear};
    static const qc_catalogue catalogue = {sizeof catalogue, kernels, 3, 0};
    static qc_backend backend{};
    backend.struct_size = sizeof backend;
    backend.interface_version = QC_INTERFACE_VERSION;
    backend.name = "gemmlowp";
    backend.catalogue = &catalogue;
    backend.list_devices = list_devices;
    backend.open = open_cpu;
    backend.close = [](void *) {};
    backend.prepare = prepare;
    backend.execute = execute;
    backend.release = [](void *prepared) { delete static_cast<prepared_conv *>(prepared); };
    return &backend;
}
