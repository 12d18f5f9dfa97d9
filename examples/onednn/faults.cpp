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

// Runs a primitive with that input zero point, and gives its first result.
static float first_result(const dnnl::primitive &primitive,
                          std::unordered_map<int, memory> arguments, int32_t zero_point) {
    dnnl::stream stream(cpu);
    arguments[DNNL_ARG_ATTR_ZERO_POINTS | DNNL_ARG_SRC] =
        filled({{1}, type::s32, tag::x}, zero_point);
    primitive.execute(stream, arguments);
    stream.wait();
    return *static_cast<float *>(arguments[DNNL_ARG_DST].get_data_handle());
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
    return first_result(
        dnnl::convolution_forward(chosen),
        {{DNNL_ARG_SRC, source}, {DNNL_ARG_WEIGHTS, packed}, {DNNL_ARG_DST, target}}, zero_point);
}

// From NCHW to NHWC.
static float dequantize(int channels, uint8_t input, int32_t zero_point) {
    const memory source = filled({{1, channels, 8, 8}, type::u8, tag::nchw}, input);
    const memory target({{1, channels, 8, 8}, type::f32, tag::nhwc}, cpu);
    return first_result(dnnl::reorder(source, target, with_zero_point()),
                        {{DNNL_ARG_SRC, source}, {DNNL_ARG_DST, target}}, zero_point);
}

static int check(const char *what, float result, float right) {
    std::printf("%s: %g, which %s %g\n", what, result, result == right ? "is right:" : "should be",
                right);
    return result != right;
}

int main() {
    int faults = check("8 groups of 8 taps", conv(8, 1, 8, 5, 2, 1), 8 * (5 - 2));
    faults += check("8 groups of 9 taps", conv(8, 1, 9, 5, 2, 1), 9 * (5 - 2));
    faults += check("8 groups of 8 channels", conv(8, 8, 1, 5, 2, 1), 8 * (5 - 2));
    faults += check("a reorder of 17 channels", dequantize(17, 5, 2), 5 - 2);
    faults += check("a reorder of 16 channels", dequantize(16, 5, 2), 5 - 2);
    faults += check("two products of 255 by 127", conv(1, 2, 1, 255, 0, 127), 2 * 255 * 127);
    return faults;
}
