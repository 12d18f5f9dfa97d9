/* A member that backend.h gains needs its row here. python_header_test.py checks that. */
#include "harness/python/members.h"

#define WORDS(...) ((const char *const[]){__VA_ARGS__, NULL})

#define LAYOUTS WORDS("nchw", "nhwc", "4w", "4c", "4c1w", "4w4c", "4h4w", "texels")
#define TYPES WORDS("i8", "i32", "f16", "f32", "u8")
#define OPS                                                                                        \
    WORDS("pack", "unpack", "repack", "prepack", "quantize", "dequantize", "im2col", "conv",       \
          "fconv", "add", "probe", "program", "deconv", "linear", "dynquant", "pack4")
#define KERNEL_FLAGS                                                                               \
    WORDS("only_pointwise", "only_depthwise", "no_groups", "no_stride", "no_dilation",             \
          "no_padding", "no_cropping", "no_batch", "no_alpha", "whole_bias", "accumulators",       \
          "constant_b", "shows_columns", "zero_padding", "divides", "all_depth_orders", "resizes", \
          "infinite_inputs", "no_extreme_scales", "one_row", "no_bias", "layouts_share_pipelines")
#define NEEDS                                                                                      \
    WORDS("equal_pads", "square_window", "equal_strides", "equal_dilations", "no_multiplier",      \
          "input_zero_point", "output_zero_point", "no_output_padding", "whole_groups")
#define SCHEMES                                                                                    \
    WORDS("uint8", "uint8_input", "uint8_output", "symmetric", "uint8_weights",                    \
          "weight_zero_point", "channel_zero_points", "symmetric_weights", "one_weight_scale",     \
          "int32_bias", "f32_output", "f16_output", "clamp", "broadcast", "int4_weights",          \
          "uint4_weights", "high_nibble_first", "weight_groups", "f16_scales", "weight_offsets",   \
          "batched_weights", "f32_input", "f16_input", "row_scales", "block_scales",               \
          "f16_activation_scales", "signed_scales")

/* The first members of a row. */
#define AT(type, member, member_kind)                                                              \
    .name = #member, .offset = offsetof(type, member), .bytes = sizeof(((type *)0)->member),       \
    .kind = QC_MEMBER_##member_kind
#define TENSOR_AT(type, member)                                                                    \
    .name = #member, .offset = offsetof(type, member), .kind = QC_MEMBER_TENSOR

const qc_member qc_backend_members[] = {
    {AT(qc_backend, name, TEXT)},
    {AT(qc_backend, version, TEXT)},
    {0},
};

const qc_member qc_catalogue_members[] = {
    {AT(qc_catalogue, flags, MASK), .words = WORDS("chains")},
    {0},
};

const qc_member qc_kernel_members[] = {
    {AT(qc_kernel, name, TEXT)},
    {AT(qc_kernel, op, ENUM), .words = OPS},
    {AT(qc_kernel, input_layouts, MASK), .words = LAYOUTS},
    {AT(qc_kernel, output_layouts, MASK), .words = LAYOUTS},
    {AT(qc_kernel, weight_layout, ENUM), .words = LAYOUTS},
    {AT(qc_kernel, float_types, MASK), .words = TYPES},
    {AT(qc_kernel, flags, MASK), .words = KERNEL_FLAGS},
    {AT(qc_kernel, tile_width, UNSIGNED)},
    {AT(qc_kernel, tile_channels, UNSIGNED)},
    {AT(qc_kernel, tile_depth, UNSIGNED)},
    {AT(qc_kernel, tier, ENUM), .words = WORDS("natural", "strict")},
    {AT(qc_kernel, ties, ENUM), .words = WORDS("to_even", "either", "upward", "away")},
    {AT(qc_kernel, family, TEXT)},
    {AT(qc_kernel, form, TEXT)},
    {AT(qc_kernel, pipeline_key, TEXT)},
    {AT(qc_kernel, multiplier_bits, UNSIGNED)},
    {AT(qc_kernel, since, UNSIGNED)},
    {AT(qc_kernel, schemes, MASK), .words = SCHEMES},
    {AT(qc_kernel, required_schemes, MASK), .words = SCHEMES},
    {AT(qc_kernel, rounding, MASK), .words = WORDS("twice", "after_zero_point", "fp32_factor")},
    {AT(qc_kernel, needs, MASK), .words = NEEDS},
    {AT(qc_kernel, input_zero_point, SIGNED)},
    {AT(qc_kernel, output_zero_point, SIGNED)},
    {AT(qc_kernel, input_channel_multiple, UNSIGNED)},
    {AT(qc_kernel, output_channel_multiple, UNSIGNED)},
    {AT(qc_kernel, group_input_multiple, UNSIGNED)},
    {AT(qc_kernel, group_output_multiple, UNSIGNED)},
    {AT(qc_kernel, width_multiple, UNSIGNED)},
    {AT(qc_kernel, most_taps, UNSIGNED)},
    {AT(qc_kernel, most_stride, UNSIGNED)},
    {AT(qc_kernel, group_sizes, GROUP_SIZES)},
    {0},
};

const qc_member qc_device_members[] = {
    {AT(qc_device_info, name, TEXT)},
    {AT(qc_device_info, driver_name, TEXT)},
    {AT(qc_device_info, driver_version, TEXT)},
    {AT(qc_device_info, driver_info, TEXT)},
    {AT(qc_device_info, api_version, TEXT)},
    {AT(qc_device_info, type, TEXT)},
    {AT(qc_device_info, vendor_id, UNSIGNED)},
    {AT(qc_device_info, device_id, UNSIGNED)},
    {AT(qc_device_info, features, TEXTS)},
    {AT(qc_device_info, code_hash, TEXT)},
    {AT(qc_device_info, replaced_modules, TEXTS)},
    {AT(qc_device_info, memory_bytes, UNSIGNED)},
    {AT(qc_device_info, accelerated, TEXTS)},
    {AT(qc_device_info, subgroup_size, UNSIGNED)},
    {AT(qc_device_info, min_subgroup_size, UNSIGNED)},
    {AT(qc_device_info, max_subgroup_size, UNSIGNED)},
    {0},
};

const qc_member qc_opening_members[] = {
    {AT(qc_open_parameters, device_index, UNSIGNED)},
    {AT(qc_open_parameters, validate, BOOL)},
    {0},
};

const qc_member qc_problem_members[] = {
    {AT(qc_problem, name, TEXT)},
    {0},
};

static const qc_member window_members[] = {
    {AT(qc_window, taps, UNSIGNED)},     {AT(qc_window, stride, UNSIGNED)},
    {AT(qc_window, dilation, UNSIGNED)}, {AT(qc_window, pad_before, SIGNED)},
    {AT(qc_window, pad_after, SIGNED)},  {0},
};

const qc_member qc_stage_members[] = {
    {TENSOR_AT(qc_stage, input)},
    {TENSOR_AT(qc_stage, input_b)},
    {TENSOR_AT(qc_stage, weights)},
    {TENSOR_AT(qc_stage, weight_scales)},
    {TENSOR_AT(qc_stage, bias)},
    {TENSOR_AT(qc_stage, columns)},
    {TENSOR_AT(qc_stage, output)},
    {AT(qc_stage, groups, UNSIGNED)},
    {AT(qc_stage, height, STRUCT), .inner = window_members},
    {AT(qc_stage, width, STRUCT), .inner = window_members},
    {AT(qc_stage, depth_order, ENUM),
     .words = WORDS("channel_innermost", "window_innermost", "padded_taps")},
    {AT(qc_stage, relu, BOOL)},
    {AT(qc_stage, alpha, FLOAT)},
    {AT(qc_stage, new_submit, BOOL)},
    {TENSOR_AT(qc_stage, weight_zero_points)},
    {AT(qc_stage, schemes, MASK), .words = SCHEMES},
    {AT(qc_stage, output_min, SIGNED)},
    {AT(qc_stage, output_max, SIGNED)},
    {TENSOR_AT(qc_stage, weight_offsets)},
    {AT(qc_stage, group_size, UNSIGNED)},
    {TENSOR_AT(qc_stage, input_scales)},
    {TENSOR_AT(qc_stage, input_zero_points)},
    {TENSOR_AT(qc_stage, output_scales)},
    {TENSOR_AT(qc_stage, output_zero_points)},
    {0},
};

const qc_member qc_tensor_members[] = {
    {AT(qc_tensor, index, UNSIGNED)},
    {AT(qc_tensor, role, ENUM), .words = WORDS("input", "constant", "output", "scratch")},
    {AT(qc_tensor, type, ENUM), .words = TYPES},
    {AT(qc_tensor, layout, ENUM), .words = LAYOUTS},
    {AT(qc_tensor, rank, UNSIGNED)},
    {AT(qc_tensor, n, UNSIGNED)},
    {AT(qc_tensor, c, UNSIGNED)},
    {AT(qc_tensor, h, UNSIGNED)},
    {AT(qc_tensor, w, UNSIGNED)},
    {AT(qc_tensor, scale, FLOAT)},
    {AT(qc_tensor, inverse_scale, FLOAT)},
    {AT(qc_tensor, zero_point, SIGNED)},
    {AT(qc_tensor, bytes, UNSIGNED)},
    {AT(qc_tensor, guard_bytes, UNSIGNED)},
    {TENSOR_AT(qc_tensor, reuses)},
    {AT(qc_tensor, aliases, BOOL)},
    {0},
};

const qc_member qc_expectation_members[] = {
    {TENSOR_AT(qc_expectation, tensor)},
    {AT(qc_expectation, label, TEXT)},
    {AT(qc_expectation, feeds_later_stages, BOOL)},
    {0},
};
