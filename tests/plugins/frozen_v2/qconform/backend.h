/* The interface between qconform and the kernels that it judges. C11 or C++11; needs only libc.
 *
 * A backend is a shared library that defines qconform_backend(). The built-in Vulkan kernels use
 * this interface and no other.
 *
 * Order of calls, all from one thread of a worker process:
 *
 *     qconform_backend -> list_devices
 *     qconform_backend -> takes*
 *     qconform_backend -> open -> { takes | PROBLEM }* -> close
 *
 * where PROBLEM is prepare -> { execute | resize | time | export_job | compile }* -> release.
 *
 * A worker may be killed between any two calls. After QC_ERROR or QC_OUT_OF_MEMORY it makes no call
 * but release and close. Standard output and standard error are free to use: they are kept for
 * crash reports.
 *
 * Ownership: whoever hands a pointer over keeps owning it. The caller's problem, its tensors and
 * their buffers stay valid and in place from prepare until release returns. What qconform_backend
 * returns stays valid while the library is loaded. Any other pointer is good for that call only.
 *
 * Growth: within one QC_INTERFACE_VERSION or across several, members are only appended to structs
 * and values to enums, and a zero member always means the behaviour from before it existed. A
 * struct that can grow starts with struct_size, set to the writer's sizeof, and is never stored in
 * an array; the reader takes what lies past that size as zero. qconform loads backends of its own
 * and of every earlier version, and refuses newer ones.
 */
#ifndef QCONFORM_BACKEND_H
#define QCONFORM_BACKEND_H

#include <stdarg.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <stdio.h>

#ifdef __cplusplus
extern "C" {
#endif

#define QC_INTERFACE_VERSION 2

/* The bit that stands for an enum's value in a mask. */
#define QC_BIT(value) (UINT32_C(1) << (value))

/* ---- Outcomes ---- */

typedef enum qc_outcome {
    QC_OK,
    QC_SKIP_FEATURE,   /* the device lacks a feature: name it */
    QC_SKIP_LIMIT,     /* the problem passes a limit of the device: name it */
    QC_SKIP_DECLINED,  /* the backend does not take this problem: say why */
    QC_SKIP_NOT_BUILT, /* the kernel was left out of this build */
    QC_REFUSED,        /* from open: a bad option or file. The user's mistake, so exit code 2 */
    QC_INVALID, /* a rule of the API was broken, as a validation layer says: the case fails */
    QC_ERROR,   /* a lost device or a failed compilation: the case crashes */
    /* Since interface 2. An allocation failed, on the host or the device. That is nobody's fault:
     * the case is tried again with no other worker running, and is Missing if it still fails. */
    QC_OUT_OF_MEMORY,
    /* Since interface 2. The backend should take this problem and cannot, as when it finds no
     * shader for it. The case fails, and the worker goes on to the next. */
    QC_UNABLE
} qc_outcome;

/* The reason that goes with every outcome but QC_OK. */
typedef struct qc_message {
    char text[512];
} qc_message;

__attribute__((format(printf, 2, 3))) static inline void qc_message_set(qc_message *message,
                                                                        const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(message->text, sizeof message->text, format, arguments);
    va_end(arguments);
}

/* ---- Tensors ---- */

/* Element offsets are in docs/numerics.md. */
typedef enum qc_layout {
    QC_LAYOUT_NCHW,
    QC_LAYOUT_NHWC,
    QC_LAYOUT_4W,
    QC_LAYOUT_4C,
    QC_LAYOUT_4C1W,
    QC_LAYOUT_4W4C,
    QC_LAYOUT_4H4W,
    QC_LAYOUT_TEXELS /* [N][C/4][H][W][4]: a 3D image of W x H x N*ceil(C/4) RGBA texels */
} qc_layout;

typedef enum qc_type {
    QC_TYPE_I8,
    QC_TYPE_I32,
    QC_TYPE_F16,
    QC_TYPE_F32,
    QC_TYPE_U8 /* since interface 2, and only for a kernel that declares it in `schemes` */
} qc_type;

typedef enum qc_role {
    QC_ROLE_INPUT,    /* must come back unchanged */
    QC_ROLE_CONSTANT, /* an input that is known at prepare, and may be repacked there */
    QC_ROLE_OUTPUT,   /* arrives poisoned; one stage writes it, and later stages may read it */
    QC_ROLE_SCRATCH   /* arrives holding garbage; looked at only to explain a wrong output */
} qc_role;

/* `data` holds `bytes` bytes, a multiple of 16, with `guard_bytes` more before and after it.
 * A backend with memory of its own copies the whole of that to the device and back, guard bands
 * included, and keeps the trailing band inside the range that it binds. Padding lanes of inputs
 * hold garbage. */
typedef struct qc_tensor {
    uint32_t struct_size;
    uint32_t index; /* in the problem's table */
    qc_role role;
    qc_type type;
    qc_layout layout;
    uint32_t rank; /* 1 to 4; the missing, outer dimensions are 1 */
    uint32_t n, c, h, w;
    float scale; /* of quantized values */
    float inverse_scale;
    int32_t zero_point;
    void *data;
    size_t bytes;
    size_t guard_bytes; /* a multiple of 256 */
    /* Chains only: an earlier tensor, no smaller and no longer needed, whose device memory this one
     * takes over. Download that one, and upload this one, before the stage that first uses this. */
    const struct qc_tensor *reuses;
    bool aliases; /* with `reuses`: through a new buffer object, not through the earlier one */
} qc_tensor;

/* ---- Problems ---- */

/* Each op is defined in docs/numerics.md. */
typedef enum qc_op {
    QC_OP_PACK,
    QC_OP_UNPACK,
    QC_OP_REPACK,
    QC_OP_PREPACK,
    QC_OP_QUANTIZE,
    QC_OP_DEQUANTIZE,
    QC_OP_IM2COL,
    QC_OP_CONV,
    QC_OP_FCONV,
    QC_OP_ADD,
    QC_OP_PROBE,
    QC_OP_PROGRAM, /* only the built-in backend has it */
    /* Since interface 2. A transposed conv. But for its qc_window and `columns`, all that this
     * header says of conv holds for it, the order of its weights included. */
    QC_OP_DECONV,
    /* Since interface 2. They are defined in docs/linear.md. */
    QC_OP_LINEAR,
    QC_OP_DYNQUANT,
    QC_OP_PACK4
} qc_op;

/* One axis of a window. Output o reads inputs o * stride - pad_before + tap * dilation.
 *
 * In a deconv the input and the output change places: input i, times the weight of a tap, is added
 * to output i * stride - pad_before + tap * dilation. The weights are not flipped. So a positive
 * pad cuts outputs off, and a negative one adds outputs that hold only the bias. There are (inputs
 * - 1) * stride + (taps - 1) * dilation + 1 - pad_before - pad_after outputs. Where a framework has
 * an output padding, pad_after is its trailing pad less its output padding. */
typedef struct qc_window {
    uint32_t taps;
    uint32_t stride;
    uint32_t dilation;  /* 1 is dense */
    int32_t pad_before; /* a negative pad leaves inputs unread */
    int32_t pad_after;  /* exactly what the last output needs */
} qc_window;

/* The order of the K = KH * KW * IC/G products of one output, for im2col and prepack. The row is
 * rounded up to a multiple of 4. */
typedef enum qc_depth_order {
    QC_DEPTH_CHANNEL_INNERMOST, /* k = tap * IC/G + ic */
    QC_DEPTH_WINDOW_INNERMOST,  /* k = ic * KH * KW + tap */
    QC_DEPTH_PADDED_TAPS        /* k = tap * (IC/G rounded up to 4) + ic; prepack only */
} qc_depth_order;

/* Since interface 2. Ways in which a problem differs from the plain op, which has int8 tensors,
 * weights with no zero point and a scale for each channel, and an fp32 bias. Those on one line of
 * the table in docs/schemes.md exclude each other. */
typedef enum qc_scheme {
    QC_SCHEME_UINT8 = 1 << 0,        /* every 8-bit tensor but the weights is QC_TYPE_U8 */
    QC_SCHEME_UINT8_INPUT = 1 << 1,  /* conv: the input is, and the output is not */
    QC_SCHEME_UINT8_OUTPUT = 1 << 2, /* conv: the output is, and the input is not */
    QC_SCHEME_SYMMETRIC = 1 << 3,    /* no input is -128, and the output saturates at -127 */
    /* conv and linear, which also has all of the above */
    QC_SCHEME_UINT8_WEIGHTS = 1 << 4, /* their zero point is 128, unless one of the next is set */
    QC_SCHEME_WEIGHT_ZERO_POINT = 1 << 5,   /* weights->zero_point may be any value of their type */
    QC_SCHEME_CHANNEL_ZERO_POINTS = 1 << 6, /* the stage has weight_zero_points */
    QC_SCHEME_SYMMETRIC_WEIGHTS = 1 << 7,   /* no weight is -128 */
    QC_SCHEME_ONE_WEIGHT_SCALE = 1 << 8,    /* all of weight_scales are equal */
    QC_SCHEME_INT32_BIAS = 1 << 9,  /* the bias is QC_TYPE_I32, and is added to the accumulator */
    QC_SCHEME_F32_OUTPUT = 1 << 10, /* the result is not quantized */
    QC_SCHEME_F16_OUTPUT = 1 << 11,
    /* conv, linear and add */
    QC_SCHEME_CLAMP = 1 << 12, /* to output_min and output_max; never with `relu` */
    /* add */
    QC_SCHEME_BROADCAST = 1 << 13, /* some sizes of input_b are 1, where the input's may be more */
    /* linear and pack4. Two weights share a byte of a QC_TYPE_U8 tensor, and each row starts a new
     * byte. The first of the two is in the low four bits. */
    QC_SCHEME_INT4_WEIGHTS = 1 << 14,  /* -8 to 7, in two's complement */
    QC_SCHEME_UINT4_WEIGHTS = 1 << 15, /* 0 to 15; their zero point is 8 unless another is set */
    QC_SCHEME_HIGH_NIBBLE_FIRST = 1 << 16, /* the first is in the high four bits instead */
    /* linear */
    QC_SCHEME_WEIGHT_GROUPS = 1 << 17,   /* a scale for every `group_size` weights of a row */
    QC_SCHEME_F16_SCALES = 1 << 18,      /* weight_scales and weight_offsets are QC_TYPE_F16 */
    QC_SCHEME_WEIGHT_OFFSETS = 1 << 19,  /* a weight is code * scale + offset, with no zero point */
    QC_SCHEME_BATCHED_WEIGHTS = 1 << 20, /* other codes for each matrix of the batch */
    QC_SCHEME_F32_INPUT = 1 << 21,       /* the input is not quantized */
    QC_SCHEME_F16_INPUT = 1 << 22,
    QC_SCHEME_ROW_SCALES = 1 << 23, /* the stage has input_scales, one for each row */
    /* linear and dynquant */
    QC_SCHEME_BLOCK_SCALES = 1 << 24,          /* one for every QC_BLOCK_SIZE elements of a row */
    QC_SCHEME_F16_ACTIVATION_SCALES = 1 << 25, /* input_scales and output_scales are QC_TYPE_F16 */
    /* linear, where it sums in floats */
    QC_SCHEME_SIGNED_SCALES = 1 << 26 /* weight_scales may be negative, or 0 */
} qc_scheme;

#define QC_BLOCK_SIZE 32

#define QC_PROBE_PARAMETERS 6

struct qc_kernel;

/* Tensors that an op does not use are NULL. */
typedef struct qc_stage {
    uint32_t struct_size;
    const struct qc_kernel *kernel; /* the very pointer that the catalogue holds */
    const qc_tensor *input;         /* for prepack, the weights */
    const qc_tensor *input_b;       /* add */
    const qc_tensor *weights;       /* OC, IC/G, KH, KW, in the kernel's weight_layout */
    const qc_tensor *weight_scales; /* OC fp32 values */
    const qc_tensor *bias;          /* OC values, fp32 or int32, or NULL */
    const qc_tensor *columns;       /* QC_KERNEL_SHOWS_COLUMNS: room for the im2col of the input */
    /* A conv whose output is QC_TYPE_I32 returns its accumulators, in NCHW. Prepack's output is
     * [1, 1, OC, K] in 4h4w, with 0 in the lanes that round K up. */
    const qc_tensor *output;
    uint32_t groups;
    qc_window height, width;
    qc_depth_order depth_order;
    bool relu;
    float alpha;     /* add */
    bool new_submit; /* chains: the stages before this one are submitted and waited for first */
    uint32_t probe_parameters[QC_PROBE_PARAMETERS];
    /* Since interface 2. */
    const qc_tensor *weight_zero_points; /* OC int32 values, in place of weights->zero_point */
    uint32_t schemes;                    /* of qc_scheme; only those that the kernel declares */
    /* Where a quantized output saturates, as stored: at a clamp's bounds, at the zero point with
     * `relu`, and otherwise at the ends of its range. */
    int32_t output_min, output_max;
    /* linear. The input is [batch, 1, rows, depth], and the output [batch, 1, rows, outputs]. The
     * weights are [outputs, depth] in row-major order, or [batch, 1, outputs, depth] if batched.
     * With groups, weight_scales and weight_zero_points are [outputs, groups]. */
    const qc_tensor *weight_offsets; /* like weight_scales */
    uint32_t group_size;             /* 0 without groups. The last group of a row may be shorter */
    /* The float scales and int32 zero points that linear reads, in place of the input's own, and
     * that dynquant writes beside its output. Each has the sizes of the quantized tensor, but with
     * a width of 1, or of the number of blocks. QC_SCHEME_SYMMETRIC has no zero points. */
    const qc_tensor *input_scales, *input_zero_points;
    const qc_tensor *output_scales, *output_zero_points;
} qc_stage;

/* One stage, unless the catalogue has QC_CATALOGUE_CHAINS. */
typedef struct qc_problem {
    uint32_t struct_size;
    const char *name;
    const qc_tensor *const *tensors;
    uint32_t tensor_count;
    const qc_stage *const *stages;
    uint32_t stage_count;
} qc_problem;

/* ---- The catalogue: what cases are generated from. It needs no device. ---- */

typedef enum qc_tier {
    QC_TIER_NATURAL, /* float steps may be fused and regrouped */
    QC_TIER_STRICT   /* conv: (((acc * input_scale) * weight_scale) + bias) * inverse_scale */
} qc_tier;

typedef enum qc_ties {
    QC_TIES_TO_EVEN,
    QC_TIES_EITHER, /* GLSL's round(), or any other rule for values just halfway */
    QC_TIES_UPWARD, /* add a half and round down, as a rounding shift does */
    QC_TIES_AWAY    /* from zero, as C's roundf() does; before the zero point is added */
} qc_ties;

/* Since interface 2. How a kernel gets its 8-bit results, beside `ties` and `multiplier_bits`.
 * docs/schemes.md has the formulas. */
typedef enum qc_rounding {
    /* conv, add: a rounding doubling high product, then a rounding shift by `ties`, which is
     * QC_TIES_AWAY in gemmlowp and TensorFlow Lite. It needs a `multiplier_bits` of 31. */
    QC_ROUNDING_TWICE = 1 << 0,
    /* In floats: the output's zero point is added first, and the sum is rounded. */
    QC_ROUNDING_AFTER_ZERO_POINT = 1 << 1,
    /* conv in fixed point: the host works the factor out in fp32, and not in double. */
    QC_ROUNDING_FP32_FACTOR = 1 << 2
} qc_rounding;

typedef enum qc_kernel_flag {
    /* Narrower than the op. Generators keep to these, and other problems are skipped as declined.
     */
    QC_KERNEL_ONLY_POINTWISE = 1 << 0, /* a 1x1 window; strides and pads remain */
    QC_KERNEL_ONLY_DEPTHWISE = 1 << 1, /* one input channel a group; any multiplier */
    QC_KERNEL_NO_GROUPS = 1 << 2,
    QC_KERNEL_NO_STRIDE = 1 << 3,
    QC_KERNEL_NO_DILATION = 1 << 4,
    QC_KERNEL_NO_PADDING = 1 << 5, /* no positive pad */
    QC_KERNEL_NO_CROPPING =
        1 << 6, /* no negative leading pad, no trailing one of -stride or less */
    QC_KERNEL_NO_BATCH = 1 << 7,
    QC_KERNEL_NO_ALPHA = 1 << 8,
    /* Each bias is input_scale * weight_scale times an int32, whose sum with an accumulator fits.
     */
    QC_KERNEL_WHOLE_BIAS = 1 << 9,
    /* Wider than the op, or held to more. */
    QC_KERNEL_ACCUMULATORS = 1 << 10, /* conv can return its int32 accumulators */
    QC_KERNEL_CONSTANT_B = 1 << 11, /* add takes b as an NCHW constant, packed to input's layout */
    QC_KERNEL_SHOWS_COLUMNS = 1 << 12, /* conv writes its im2col to the stage's `columns` */
    QC_KERNEL_ZERO_PADDING = 1 << 13,  /* the output's padding lanes are written as 0 */
    QC_KERNEL_DIVIDES = 1 << 14,       /* divides by the output's scale; implies QC_TIES_EITHER */
    QC_KERNEL_ALL_DEPTH_ORDERS = 1 << 15, /* im2col, prepack: not only QC_DEPTH_CHANNEL_INNERMOST */
    QC_KERNEL_RESIZES = 1 << 16,          /* since interface 2: the backend's `resize` takes it */
    /* Since interface 2. quantize takes infinities, and saturates. A Vulkan shader may only say so
     * if it has the execution mode SignedZeroInfNanPreserve. */
    QC_KERNEL_INFINITE_INPUTS = 1 << 17,
    /* Since interface 2, and implied before it. No scales near 2^-30 and 2^30, the ends of the
     * range that docs/numerics.md allows. */
    QC_KERNEL_NO_EXTREME_SCALES = 1 << 18,
    QC_KERNEL_ONE_ROW = 1 << 19, /* since interface 2: linear takes only a vector */
    QC_KERNEL_NO_BIAS = 1 << 20  /* since interface 2: linear has none */
} qc_kernel_flag;

/* Since interface 2. What a kernel needs of every problem. */
typedef enum qc_need {
    /* Along each axis, pad_before on both sides gives the output's size. So pad_after is no more
     * than pad_before, and less than a stride below it. */
    QC_NEEDS_EQUAL_PADS = 1 << 0,
    /* The height and the width have the same taps, stride or dilation. */
    QC_NEEDS_SQUARE_WINDOW = 1 << 1,
    QC_NEEDS_EQUAL_STRIDES = 1 << 2,
    QC_NEEDS_EQUAL_DILATIONS = 1 << 3,
    /* A depthwise conv, with one input channel a group, has one output channel a group. A single
     * group counts as depthwise only under QC_KERNEL_ONLY_DEPTHWISE. */
    QC_NEEDS_NO_MULTIPLIER = 1 << 4,
    QC_NEEDS_INPUT_ZERO_POINT = 1 << 5, /* the kernel's input_zero_point, on both operands of add */
    QC_NEEDS_OUTPUT_ZERO_POINT = 1 << 6, /* the kernel's output_zero_point */
    /* deconv: pad_after is not negative, and under QC_NEEDS_EQUAL_PADS it is pad_before itself. */
    QC_NEEDS_NO_OUTPUT_PADDING = 1 << 7,
    QC_NEEDS_WHOLE_GROUPS = 1 << 8 /* linear, dynquant: no group or block of a row is cut short */
} qc_need;

typedef struct qc_kernel {
    uint32_t struct_size;
    const char *name; /* 1 to 47 of [a-z0-9_-], unique within its op */
    qc_op op;
    uint32_t input_layouts; /* masks of QC_BIT(qc_layout); every pair must work */
    uint32_t output_layouts;
    qc_layout weight_layout; /* NCHW is OIHW, and NHWC is OHWI */
    uint32_t float_types; /* quantize, dequantize, dynquant: of QC_BIT(qc_type). 0 is fp32 alone */
    uint32_t flags;       /* of qc_kernel_flag */
    /* Outputs that one thread or workgroup makes, and the step through K. Cases are sized below,
     * at, above and at multiples of them. 0 is 4. A linear's are its rows, outputs and depth. */
    uint32_t tile_width, tile_channels, tile_depth;
    qc_tier tier;
    qc_ties ties;
    /* Optional labels by which failures are grouped: the algorithm, such as "pointwise", and the
     * variant of it, such as "accsat". */
    const char *family, *form;
    /* Cases with one key and the same layouts go to one worker and one shard. NULL is the name. */
    const char *pipeline_key;
    const void *user; /* the backend's own */
    /* add in fixed point, 8 to 31; 0 is fp32. Each operand's factor is rounded to the nearest whole
     * multiplier, under one shift that gives the larger this many bits. The sum is rounded once.
     * Since interface 2, conv too: each channel has a multiplier of this many bits, and a shift. It
     * needs QC_SCHEME_INT32_BIAS in `required_schemes`, or QC_KERNEL_WHOLE_BIAS. */
    uint32_t multiplier_bits;
    /* Since interface 2. The first version of the suites that has cases for this kernel; 0 is 1.
     * Give a new kernel the newest version, and the lists of the earlier ones stay as they were. */
    uint32_t since;
    /* Since interface 2. Masks of qc_scheme. The kernel takes problems with or without any of
     * `schemes`. It needs each of `required_schemes`, or one of them where they exclude each other,
     * and takes those without their being in `schemes` too. */
    uint32_t schemes, required_schemes;
    uint32_t rounding; /* of qc_rounding */
    /* Since interface 2. The kernel's limits; 0 is none. A drawn problem that passes one is redrawn
     * as the nearest that does not. For other limits there is qc_backend.takes. */
    uint32_t needs; /* of qc_need */
    /* With their qc_need: -128 to 127. That of a uint8 tensor is 128 more. */
    int32_t input_zero_point, output_zero_point;
    /* Up to 256. The channels of the input and of the output, over all groups; those of one group,
     * where there are several groups; and the width of the output. For linear, the input's channels
     * are the depth, the output's are the outputs, and the width is the rows. */
    uint32_t input_channel_multiple, output_channel_multiple;
    uint32_t group_input_multiple, group_output_multiple;
    uint32_t width_multiple;
    uint32_t most_taps, most_stride; /* along each axis */
    /* Since interface 2, with QC_SCHEME_WEIGHT_GROUPS. A mask of QC_BIT(size / 32), for multiples
     * of 32 up to 256. 0 is 32, 64, 128 and 256. */
    uint32_t group_sizes;
} qc_kernel;

typedef enum qc_catalogue_flag {
    QC_CATALOGUE_CHAINS = 1 << 0 /* problems may have several stages */
} qc_catalogue_flag;

typedef struct qc_catalogue {
    uint32_t struct_size;
    const qc_kernel *const *kernels;
    uint32_t kernel_count;
    uint32_t flags; /* of qc_catalogue_flag */
} qc_catalogue;

/* ---- Devices ---- */

typedef struct qc_heap {
    uint64_t bytes;
    bool device_local;
} qc_heap;

/* Every string but the name may be NULL. */
typedef struct qc_device_info {
    uint32_t struct_size;
    const char *name;
    const char *driver_name;
    const char *driver_version;
    const char *driver_info;
    const char *api_version;
    const char *type; /* "discrete", "integrated", "virtual", "cpu" or "other" */
    uint32_t vendor_id, device_id;
    const char *const *features; /* what --require-feature tests; ends with NULL */
    /* Known once open: */
    const char *code_hash;               /* tells two builds apart; NULL is the library's hash */
    const char *const *replaced_modules; /* by --shader-dir; ends with NULL */
    /* Since interface 2. The size of the heap that holds the tensors, or 0 where there is none or
     * it is not known. Workers are scheduled to stay within it. */
    uint64_t memory_bytes;
    /* Since interface 2, and only shown. The forms of qc_built_pipeline.products that the driver
     * claims to accelerate; ends with NULL. */
    const char *const *accelerated;
    uint32_t subgroup_size, min_subgroup_size, max_subgroup_size;
    const qc_heap *heaps;
    uint32_t heap_count;
} qc_device_info;

typedef void qc_device_found(void *user, const qc_device_info *device);

/* Tells the harness what the backend is doing: the innermost open phase names where a crash or a
 * hang happened, and all of it goes to --trace. Calling it is optional; no member is NULL. */
typedef struct qc_observer {
    uint32_t struct_size;
    void *user;
    bool tracing; /* false: device_span is ignored, so spare the timestamps */
    void (*enter)(void *user, const char *phase);
    void (*leave)(void *user);
    /* Work on the device within the open phase, timed from that phase's start. */
    void (*device_span)(void *user, const char *name, double start_seconds, double seconds);
    /* Since interface 2. From prepare: those of the device's `features` that the problem uses, so
     * that a verdict can say which it covers. The list ends with NULL, and may be empty. */
    void (*uses_features)(void *user, const char *const *features);
} qc_observer;

typedef struct qc_open_parameters {
    uint32_t struct_size;
    uint32_t device_index;       /* in the order of list_devices */
    const char *const *options;  /* "KEY=VALUE"; ends with NULL. Refuse a key that you don't know */
    bool validate;               /* --validate */
    const qc_observer *observer; /* valid until close */
    bool compile_only; /* since interface 2: `compile` will be called, and `execute` never */
} qc_open_parameters;

/* ---- Exporting a reproducer ---- */

/* Values that one element may not have, although they lie within its range: those strictly between
 * `below` and `above`. A denormal that may be flushed has two answers, and none between them. */
typedef struct qc_gap {
    uint64_t element; /* counted from the start of the leading guard band */
    double below, above;
} qc_gap;

/* What one tensor may hold after the run. `lowest` and `highest` are laid out like its buffer, from
 * the start of the leading guard band; an element that is not compared spans its whole type, or is
 * NaN in both. */
typedef struct qc_expectation {
    uint32_t struct_size;
    const qc_tensor *tensor;
    const char *label;
    const void *lowest, *highest;
    /* Later expectations were worked out from `lowest`, and hold only if the device chose it too.
     */
    bool feeds_later_stages;
    /* Since interface 2. In no order; an element may have several. */
    const qc_gap *gaps;
    size_t gap_count;
} qc_expectation;

/* ---- Compiling without executing. Since interface 2 ---- */

typedef struct qc_statistic {
    const char *name;
    double value;
} qc_statistic;

/* Only the name is needed. */
typedef struct qc_built_pipeline {
    uint32_t struct_size;
    /* Up to 240 of [A-Za-z0-9_.-]. Two runs are compared by it, so it should name the shader and
     * its specialization, and not change with the shader's code. */
    const char *name;
    double seconds; /* that the driver took to build it */
    const qc_statistic *statistics;
    uint32_t statistic_count;
    /* What its source asks for: "cooperativeMatrix", or Vulkan's property for a form of the dot
     * product without its last word, as "integerDotProduct4x8BitPackedSigned". Ends with NULL. */
    const char *const *products;
    const char *machine_code; /* the driver's listing, which shows what those became */
} qc_built_pipeline;

typedef struct qc_compile_parameters {
    uint32_t struct_size;
    bool again;        /* build also the pipelines that this session has built before */
    bool machine_code; /* it is wanted for every pipeline, and not only for those with products */
    void *user;
    void (*built)(void *user, const qc_built_pipeline *pipeline); /* for each that is built */
} qc_compile_parameters;

/* ---- The backend ---- */

/* Each call gets the `session` that open made, or the `prepared` that prepare made. A call that
 * does not return QC_OK fills `message`, and an open or prepare that fails leaves nothing behind.
 */
typedef struct qc_backend {
    uint32_t struct_size;
    uint32_t interface_version; /* QC_INTERFACE_VERSION */
    const char *name;
    const char *version;
    const qc_catalogue *catalogue;

    qc_outcome (*list_devices)(qc_device_found *found, void *user, qc_message *message);
    /* Also calls `found` once, with the device that it opened. */
    qc_outcome (*open)(const qc_open_parameters *parameters, qc_device_found *found, void *user,
                       void **session, qc_message *message);
    void (*close)(void *session);

    /* Skips belong here. Every buffer is already filled. */
    qc_outcome (*prepare)(void *session, const qc_problem *problem, void **prepared,
                          qc_message *message);
    /* Uploads the buffers, runs the stages, waits, and downloads them. It may be called
     * again, with the outputs poisoned anew. */
    qc_outcome (*execute)(void *prepared, qc_message *message);
    void (*release)(void *prepared);

    /* Optional: the rest may be NULL. */

    /* After an execute: the device's seconds for `runs` runs in a row, without copies or weight
     * packing. Without it, `bench` takes the wall time of execute. */
    qc_outcome (*time)(void *prepared, uint32_t runs, double *seconds, qc_message *message);
    /* Before any execute: writes repro.c and what it needs into an existing folder. `expectations`
     * is in the order of the stages, and ends with NULL. */
    qc_outcome (*export_job)(void *prepared, const qc_expectation *const *expectations,
                             const char *folder, qc_message *message);
    /* For a kernel that picks among others: the name of the one picked, or else NULL. */
    const char *(*chosen_kernel)(void *prepared);

    /* Since interface 2. Whether the backend takes a problem that its catalogue allows. It gets no
     * session, must not touch a device, and gives the same answer each time. Generators redraw what
     * it refuses, and prepare gets only what it takes. Go by sizes, layouts, types and options, and
     * read no values: while cases are generated, `data` is NULL, scales are 1, the output's bounds
     * are its type's, and a zero point or an alpha that is left to the seed has some value other
     * than 0 and 1. */
    bool (*takes)(const qc_problem *problem, qc_message *message);
    /* Since interface 2, and needed for QC_KERNEL_RESIZES. From now on, execute runs this problem.
     * It is the prepared one with other sizes of its inputs and outputs, none of them larger. Its
     * windows, scales and constants are the same, and so is each tensor's `data`; the trailing
     * guard band follows the new `bytes`. Its buffers are filled, and it is valid until release. */
    qc_outcome (*resize)(void *prepared, const qc_problem *problem, qc_message *message);
    /* Since interface 2, and needed for `qconform compile`. Builds those of the problem's pipelines
     * that this session has not yet built, and submits nothing. The problem that prepare got has no
     * values: its buffers hold zeros, and its scales are 1. */
    qc_outcome (*compile)(void *prepared, const qc_compile_parameters *parameters,
                          qc_message *message);
} qc_backend;

/* The one symbol that a backend exports. It must not touch a device. */
__attribute__((visibility("default"))) const qc_backend *qconform_backend(void);

#ifdef __cplusplus
}
#endif

#endif
