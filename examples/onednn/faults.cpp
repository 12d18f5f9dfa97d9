// Shows oneDNN 2.6.3's faults without qconform, and exits with the number that it saw.
//
//     c++ faults.cpp -o faults -ldnnl && DNNL_MAX_CPU_ISA=AVX2 ./faults
#include <oneapi/dnnl/dnnl.hpp>

#include <algorithm>
#include <cstdio>

using dnnl::memory;
using tag = memory::format_tag;
using type = memory::data_type;

static const dnnl::engine cpu(dnnl::engine::kind::cpu, 0);

template <typename T> static memory filled(const memory::desc &description, T value) {
    memory made(description, cpu);
    std::fill_n(static_cast<T *>(made.get_data_handle()), description.get_size() / sizeof value,
                value);
    return made;
}

// Runs a primitive with that input zero point, and gives one of its results.
template <typename T = float>
static T result_of(const dnnl::primitive &primitive, std::unordered_map<int, memory> arguments,
                   int32_t zero_point, int index = 0) {
    dnnl::stream stream(cpu);
    arguments[DNNL_ARG_ATTR_ZERO_POINTS | DNNL_ARG_SRC] =
        filled({{1}, type::s32, tag::x}, zero_point);
    primitive.execute(stream, arguments);
    stream.wait();
    return static_cast<T *>(arguments[DNNL_ARG_DST].get_data_handle())[index];
}

static dnnl::primitive_attr with_zero_point() {
    dnnl::primitive_attr attributes;
    attributes.set_zero_points(DNNL_ARG_SRC, 0, {DNNL_RUNTIME_S32_VAL});
    return attributes;
}

// A conv with one output for each group, from equal inputs and equal weights.
static float conv(int groups, int channels, int taps, uint8_t input, int32_t zero_point,
                  int8_t weight) {
    const memory::dims sizes = {groups, 1, channels, 1, taps};
    const memory source = filled({{1, groups * channels, 1, taps}, type::u8, tag::nhwc}, input);
    const memory target({{1, groups, 1, 1}, type::f32, tag::nhwc}, cpu);
    const dnnl::convolution_forward::primitive_desc chosen({dnnl::prop_kind::forward_inference,
                                                            dnnl::algorithm::convolution_direct,
                                                            source.get_desc(),
                                                            {sizes, type::s8, tag::any},
                                                            target.get_desc(),
                                                            {1, 1},
                                                            {0, 0},
                                                            {0, 0}},
                                                           with_zero_point(), cpu);
    memory plain = filled({sizes, type::s8, tag::goihw}, weight);
    memory packed(chosen.weights_desc(), cpu);
    dnnl::reorder(plain, packed).execute(dnnl::stream(cpu), plain, packed);
    return result_of(dnnl::convolution_forward(chosen),
                     {{DNNL_ARG_SRC, source}, {DNNL_ARG_WEIGHTS, packed}, {DNNL_ARG_DST, target}},
                     zero_point);
}

// From NCHW to NHWC.
static float dequantize(int channels, uint8_t input, int32_t zero_point) {
    const memory source = filled({{1, channels, 8, 8}, type::u8, tag::nchw}, input);
    const memory target({{1, channels, 8, 8}, type::f32, tag::nhwc}, cpu);
    return result_of(dnnl::reorder(source, target, with_zero_point()),
                     {{DNNL_ARG_SRC, source}, {DNNL_ARG_DST, target}}, zero_point);
}

// Bytes of 9 follow it, so that a read past its end shows.
static memory guarded(const memory::desc &description) {
    static std::vector<memory> rooms;
    rooms.push_back(filled({{1 << 16}, type::s8, tag::x}, int8_t{9}));
    return {description, cpu, rooms.back().get_data_handle()};
}

// One output of a deconv of two inputs of 5, along the height or the width. Its weights are 1.
static float deconv(bool along_width, int taps, int stride, int pad, int output_padding,
                    int index) {
    const auto axes = [&](int along, int across) {
        return along_width ? memory::dims{across, along} : memory::dims{along, across};
    };
    const auto image = [&](int size) {
        return memory::dims{1, 1, axes(size, 1)[0], axes(size, 1)[1]};
    };
    const memory source = guarded({image(2), type::u8, tag::nhwc});
    std::fill_n(static_cast<uint8_t *>(source.get_data_handle()), 2, 5);
    const memory target({image(stride + taps - pad + output_padding), type::f32, tag::nhwc}, cpu);
    const dnnl::deconvolution_forward::primitive_desc chosen({dnnl::prop_kind::forward_inference,
                                                              dnnl::algorithm::deconvolution_direct,
                                                              source.get_desc(),
                                                              {image(taps), type::s8, tag::any},
                                                              target.get_desc(),
                                                              axes(stride, 1),
                                                              axes(pad, 0),
                                                              axes(-output_padding, 0)},
                                                             cpu);
    memory plain = filled({image(taps), type::s8, tag::oihw}, int8_t{1});
    memory packed = guarded(chosen.weights_desc());
    dnnl::reorder(plain, packed).execute(dnnl::stream(cpu), plain, packed);
    return result_of(dnnl::deconvolution_forward(chosen),
                     {{DNNL_ARG_SRC, source}, {DNNL_ARG_WEIGHTS, packed}, {DNNL_ARG_DST, target}},
                     0, index);
}

// An int32 sum of products of 255 by 63, no two of which pass int16.
static int32_t matmul(int depth, int32_t zero_point) {
    const memory source = filled({{1, depth}, type::u8, tag::ab}, uint8_t{255});
    const memory target({{1, 2}, type::s32, tag::ab}, cpu);
    const dnnl::matmul::primitive_desc chosen(
        {source.get_desc(), {{depth, 2}, type::s8, tag::any}, target.get_desc()},
        zero_point ? with_zero_point() : dnnl::primitive_attr(), cpu);
    memory plain = filled({{depth, 2}, type::s8, tag::ab}, int8_t{63});
    memory packed(chosen.weights_desc(), cpu);
    dnnl::reorder(plain, packed).execute(dnnl::stream(cpu), plain, packed);
    return result_of<int32_t>(
        dnnl::matmul(chosen),
        {{DNNL_ARG_SRC, source}, {DNNL_ARG_WEIGHTS, packed}, {DNNL_ARG_DST, target}}, zero_point);
}

static int check(const char *what, double result, double right) {
    std::printf("%s: %.0f, which %s %.0f\n", what, result,
                result == right ? "is right:" : "should be", right);
    return result != right;
}

int main() {
    int faults = check("8 groups of 8 taps", conv(8, 1, 8, 5, 2, 1), 8 * (5 - 2));
    faults += check("8 groups of 9 taps", conv(8, 1, 9, 5, 2, 1), 9 * (5 - 2));
    faults += check("8 groups of 8 channels", conv(8, 8, 1, 5, 2, 1), 8 * (5 - 2));
    faults += check("a reorder of 17 channels", dequantize(17, 5, 2), 5 - 2);
    faults += check("a reorder of 16 channels", dequantize(16, 5, 2), 5 - 2);
    faults += check("two products of 255 by 127", conv(1, 2, 1, 255, 0, 127), 2 * 255 * 127);
    faults += check("a row between two strides", deconv(false, 1, 2, 0, 0, 1), 0);
    faults += check("a column between two strides", deconv(true, 1, 2, 0, 0, 1), 0);
    faults += check("a column before output padding", deconv(true, 3, 3, 1, 2, 4), 5);
    faults += check("a column of output padding", deconv(true, 3, 3, 1, 2, 5), 0);
    faults += check("a row of output padding", deconv(false, 3, 3, 1, 2, 5), 0);
    faults += check("an int32 sum with a zero point", matmul(1101, 2), 1101 * 253 * 63);
    faults += check("an int32 sum without one", matmul(1101, 0), 1101 * 255 * 63);
    return faults;
}
