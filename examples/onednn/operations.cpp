#include "operations.h"

#include <cstring>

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

// The rows of all matrices of a batch, or with `batched` those of each apart.
memory wrap_rows(const dnnl::engine &engine, const qc_tensor &tensor, bool batched) {
    const memory::desc rows({int64_t{tensor.n} * tensor.h, tensor.w}, type_of(tensor), tag::ab);
    return {batched ? rows.reshape({tensor.n, tensor.h, tensor.w}) : rows, engine, tensor.data};
}

void set_zero_point(operation &made, int argument, const qc_tensor &tensor,
                    dnnl::primitive_attr &attributes) {
    if (tensor.zero_point != 0) {
        attributes.set_zero_points(argument, 0, {DNNL_RUNTIME_S32_VAL});
        made.arguments[DNNL_ARG_ATTR_ZERO_POINTS | argument] = {
            {{1}, type::s32, tag::x},
            made.arguments[DNNL_ARG_SRC].get_engine(),
            const_cast<int32_t *>(&tensor.zero_point)};
    }
}

// Sets the input, the output and their zero points.
operation begin(const qc_stage &stage, const memory &input, const memory &output,
                dnnl::primitive_attr &attributes) {
    operation made{};
    made.arguments = {{DNNL_ARG_SRC, input}, {DNNL_ARG_DST, output}};
    set_zero_point(made, DNNL_ARG_SRC, *stage.input, attributes);
    set_zero_point(made, DNNL_ARG_DST, *stage.output, attributes);
    return made;
}

// oneDNN computes activation((accumulator + bias) * scale) + zero point, and rounds that.
void set_epilogue(const qc_stage &stage, int channel_axis, dnnl::primitive_attr &attributes) {
    const qc_tensor &output = *stage.output;
    if (output.type == QC_TYPE_I32) {
        return;
    }
    const auto *weight_scales = static_cast<const float *>(stage.weight_scales->data);
    std::vector<float> scales(stage.weight_scales->w);
    for (size_t channel = 0; channel < scales.size(); channel++) {
        scales[channel] = stage.input->scale * weight_scales[channel] * output.inverse_scale;
    }
    attributes.set_output_scales(1 << channel_axis, scales);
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

// An empty descriptor stands for no bias.
memory::desc add_bias(operation &made, const qc_stage &stage, const memory::dims &sizes) {
    if (!stage.bias) {
        return {};
    }
    const memory::desc bias = memory::desc({stage.bias->w}, type::s32, tag::x).reshape(sizes);
    made.arguments[DNNL_ARG_BIAS] = {bias, made.arguments[DNNL_ARG_SRC].get_engine(),
                                     stage.bias->data};
    return bias;
}

// oneDNN's deconv can read past its weights and its scratchpad. With known bytes there, the same
// cases fail on every run.
memory allocate(operation &made, const memory::desc &description, const dnnl::engine &engine) {
    const memory::dim bytes = description.get_size() + (1 << 16);
    void *data = made.buffers.emplace_back(memory::desc({bytes}, type::u8, tag::x), engine)
                     .get_data_handle();
    return {description, engine, std::memset(data, 1, bytes)};
}

// Reorders the weights for the code that oneDNN chose, and makes that code.
template <typename Primitive>
operation finish(dnnl::stream &stream, operation made, const qc_stage &stage,
                 const memory::desc &weights, const typename Primitive::desc &wanted,
                 dnnl::primitive_attr &attributes) {
    const dnnl::engine engine = stream.get_engine();
    attributes.set_scratchpad_mode(dnnl::scratchpad_mode::user);
    const typename Primitive::primitive_desc chosen(wanted, attributes, engine);
    made.arguments[DNNL_ARG_SCRATCHPAD] = allocate(made, chosen.scratchpad_desc(), engine);
    memory plain(weights, engine, stage.weights->data);
    memory &packed = made.arguments[DNNL_ARG_WEIGHTS] =
        allocate(made, chosen.weights_desc(), engine);
    dnnl::reorder(plain, packed).execute(stream, plain, packed);
    stream.wait();
    made.primitive = Primitive(chosen);
    made.implementation = chosen.impl_info_str();
    return made;
}

// A deconv's arguments are a conv's, its weights' order and the meaning of its pads included.
template <typename Primitive>
operation make_windowed(dnnl::stream &stream, const qc_stage &stage, dnnl::algorithm algorithm,
                        const memory::dims &pads_after) {
    const memory input = wrap(stream.get_engine(), *stage.input);
    const memory output = wrap(stream.get_engine(), *stage.output);
    const qc_tensor &weights = *stage.weights;
    const qc_window height = stage.height, width = stage.width;
    dnnl::primitive_attr attributes;
    operation made = begin(stage, input, output, attributes);
    set_epilogue(stage, 1, attributes);

    memory::dims sizes = {weights.n / stage.groups, weights.c, weights.h, weights.w};
    if (stage.groups > 1) {
        sizes.insert(sizes.begin(), stage.groups);
    }
    const memory::desc bias = add_bias(made, stage, {weights.n});
    return finish<Primitive>(stream, made, stage,
                             {sizes, type::s8, stage.groups > 1 ? tag::goihw : tag::oihw},
                             {dnnl::prop_kind::forward_inference,
                              algorithm,
                              input.get_desc(),
                              {sizes, type::s8, tag::any},
                              bias,
                              output.get_desc(),
                              {height.stride, width.stride},
                              {height.dilation - 1, width.dilation - 1},
                              {height.pad_before, width.pad_before},
                              pads_after},
                             attributes);
}

} // namespace

operation make_conv(dnnl::stream &stream, const qc_stage &stage) {
    // oneDNN rounds the output's size down, so it need not be told of inputs that stay unread.
    return make_windowed<dnnl::convolution_forward>(
        stream, stage, dnnl::algorithm::convolution_direct,
        {std::max(stage.height.pad_after, 0), std::max(stage.width.pad_after, 0)});
}

operation make_deconv(dnnl::stream &stream, const qc_stage &stage) {
    return make_windowed<dnnl::deconvolution_forward>(
        stream, stage, dnnl::algorithm::deconvolution_direct,
        {stage.height.pad_after, stage.width.pad_after});
}

operation make_matmul(dnnl::stream &stream, const qc_stage &stage) {
    const memory input = wrap_rows(stream.get_engine(), *stage.input, true);
    const memory output = wrap_rows(stream.get_engine(), *stage.output, true);
    const qc_tensor &weights = *stage.weights;
    dnnl::primitive_attr attributes;
    operation made = begin(stage, input, output, attributes);
    set_zero_point(made, DNNL_ARG_WEIGHTS, weights, attributes);
    set_epilogue(stage, 2, attributes);

    const memory::dims sizes = {weights.n, weights.w, weights.h};
    const memory::desc bias = add_bias(made, stage, {1, 1, weights.h});
    return finish<dnnl::matmul>(
        stream, made, stage, {sizes, type::s8, tag::acb},
        {input.get_desc(), {sizes, type::s8, tag::any}, bias, output.get_desc()}, attributes);
}

operation make_inner_product(dnnl::stream &stream, const qc_stage &stage) {
    const memory input = wrap_rows(stream.get_engine(), *stage.input, false);
    const memory output = wrap_rows(stream.get_engine(), *stage.output, false);
    dnnl::primitive_attr attributes;
    operation made = begin(stage, input, output, attributes);
    set_epilogue(stage, 1, attributes);

    const memory::dims sizes = {stage.weights->h, stage.weights->w};
    const memory::desc bias = add_bias(made, stage, {stage.weights->h});
    return finish<dnnl::inner_product_forward>(stream, made, stage, {sizes, type::s8, tag::oi},
                                               {dnnl::prop_kind::forward_inference,
                                                input.get_desc(),
                                                {sizes, type::s8, tag::any},
                                                bias,
                                                output.get_desc()},
                                               attributes);
}

operation make_conversion(dnnl::stream &stream, const qc_stage &stage) {
    dnnl::primitive_attr attributes;
    operation made = begin(stage, wrap(stream.get_engine(), *stage.input),
                           wrap(stream.get_engine(), *stage.output), attributes);
    attributes.set_output_scales(0, {stage.input->scale * stage.output->inverse_scale});
    const dnnl::reorder::primitive_desc chosen(made.arguments[DNNL_ARG_SRC],
                                               made.arguments[DNNL_ARG_DST], attributes);
    made.primitive = dnnl::reorder(chosen);
    made.implementation = chosen.impl_info_str();
    return made;
}
