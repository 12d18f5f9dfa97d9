#include "operations.h"

using dnnl::memory;
using tag = memory::format_tag;
using type = memory::data_type;

namespace {

type type_of(const qc_tensor &tensor) {
    switch (tensor.type) {
    case QC_TYPE_I8:
        return type::s8;
    case QC_TYPE_U8:
        return type::u8;
    case QC_TYPE_I32:
        return type::s32;
    default:
        return type::f32;
    }
}

memory wrap(const dnnl::engine &engine, const qc_tensor &tensor) {
    const tag layout = tensor.layout == QC_LAYOUT_NHWC ? tag::nhwc : tag::nchw;
    return {
        {{tensor.n, tensor.c, tensor.h, tensor.w}, type_of(tensor), layout}, engine, tensor.data};
}

// Sets the input, the output and their zero points.
operation begin(const dnnl::engine &engine, const qc_stage &stage,
                dnnl::primitive_attr &attributes) {
    operation made{};
    for (const auto &[argument, tensor] :
         {std::pair{DNNL_ARG_SRC, stage.input}, std::pair{DNNL_ARG_DST, stage.output}}) {
        made.arguments[argument] = wrap(engine, *tensor);
        if (tensor->zero_point != 0) {
            attributes.set_zero_points(argument, 0, {DNNL_RUNTIME_S32_VAL});
            made.arguments[DNNL_ARG_ATTR_ZERO_POINTS | argument] = {
                {{1}, type::s32, tag::x}, engine, const_cast<int32_t *>(&tensor->zero_point)};
        }
    }
    return made;
}

// oneDNN computes activation((accumulator + bias) * scale) + zero point, and rounds that.
void set_epilogue(const qc_stage &stage, dnnl::primitive_attr &attributes) {
    const qc_tensor &output = *stage.output;
    const auto *weight_scales = static_cast<const float *>(stage.weight_scales->data);
    std::vector<float> scales(output.c);
    for (size_t channel = 0; channel < output.c; channel++) {
        scales[channel] = stage.input->scale * weight_scales[channel] * output.inverse_scale;
    }
    attributes.set_output_scales(1 << 1, scales);
    dnnl::post_ops activation;
    if (stage.schemes & QC_SCHEME_CLAMP) {
        activation.append_eltwise(1, dnnl::algorithm::eltwise_clip,
                                  stage.output_min - output.zero_point,
                                  stage.output_max - output.zero_point);
    } else if (stage.relu) {
        activation.append_eltwise(1, dnnl::algorithm::eltwise_relu, 0, 0);
    }
    attributes.set_post_ops(activation);
}

} // namespace

operation make_conv(dnnl::stream &stream, const qc_stage &stage) {
    const dnnl::engine engine = stream.get_engine();
    const qc_tensor &weights = *stage.weights;
    const qc_window height = stage.height, width = stage.width;
    dnnl::primitive_attr attributes;
    operation made = begin(engine, stage, attributes);
    set_epilogue(stage, attributes);

    memory::dims sizes = {weights.n / stage.groups, weights.c, weights.h, weights.w};
    if (stage.groups > 1) {
        sizes.insert(sizes.begin(), stage.groups);
    }
    memory::desc bias;
    if (stage.bias) {
        bias = {{weights.n}, type::s32, tag::x};
        made.arguments[DNNL_ARG_BIAS] = {bias, engine, stage.bias->data};
    }
    // oneDNN rounds the output's size down, so it need not be told of inputs that stay unread.
    const dnnl::convolution_forward::primitive_desc chosen(
        {dnnl::prop_kind::forward_inference,
         dnnl::algorithm::convolution_direct,
         made.arguments[DNNL_ARG_SRC].get_desc(),
         {sizes, type::s8, tag::any},
         bias,
         made.arguments[DNNL_ARG_DST].get_desc(),
         {height.stride, width.stride},
         {height.dilation - 1, width.dilation - 1},
         {height.pad_before, width.pad_before},
         {std::max(height.pad_after, 0), std::max(width.pad_after, 0)}},
        attributes, engine);

    memory plain({sizes, type::s8, stage.groups > 1 ? tag::goihw : tag::oihw}, engine,
                 weights.data);
    memory &packed = made.arguments[DNNL_ARG_WEIGHTS] = {chosen.weights_desc(), engine};
    dnnl::reorder(plain, packed).execute(stream, plain, packed);
    stream.wait();
    made.primitive = dnnl::convolution_forward(chosen);
    made.implementation = chosen.impl_info_str();
    return made;
}

operation make_conversion(dnnl::stream &stream, const qc_stage &stage) {
    dnnl::primitive_attr attributes;
    operation made = begin(stream.get_engine(), stage, attributes);
    attributes.set_output_scales(0, {stage.input->scale * stage.output->inverse_scale});
    const dnnl::reorder::primitive_desc chosen(made.arguments[DNNL_ARG_SRC],
                                               made.arguments[DNNL_ARG_DST], attributes);
    made.primitive = dnnl::reorder(chosen);
    made.implementation = chosen.impl_info_str();
    return made;
}
