/* All that is needed to write a set of faults for score.py.
 *
 * A set is one C file in sets/. It includes this header, and defines `faults`. The backend beside
 * it computes conv, add, quantize and dequantize correctly, in int8, and where a fault's trigger
 * holds it shows the fault's effect each step of that work:
 *
 *     static bool is_strided_relu(const problem *p) {
 *         return p->relu && p->sw >= 2 && p->oc % 8 == 0;
 *     }
 *
 *     static void drop_bias(step *s) {
 *         s->value = s->kind == STEP_BIAS ? 0 : s->value;
 *     }
 *
 *     const fault faults[] = {{"strided-relu", QC_OP_CONV, is_strided_relu, drop_bias, NULL}, {0}};
 *
 * The backend skips problems of over 500,000 multiply-adds, or 100,000 elements with no window.
 *
 * A title is right if it says what the trigger does. So the trigger must hold every condition on
 * the problem without which the effect changes nothing. The one above lacks `p->bias`. */
#ifndef QC_BENCH_EXPLAIN_FAULTS_H
#define QC_BENCH_EXPLAIN_FAULTS_H

#include <qconform/backend.h>

/* An op with no window has one group, a 1x1 window, and an output of its input's sizes. */
typedef struct problem {
    int kernel;                                /* 0 is "direct"; conv also has 1, "tiled" */
    int input_layout, b_layout, output_layout; /* QC_LAYOUT_NCHW or QC_LAYOUT_NHWC */
    int rank;                                  /* 4 for conv */
    int n, g, ic, oc;                          /* the channels are over all groups */
    int ih, iw, oh, ow;
    int kh, kw, sh, sw, dh, dw;   /* a dilation of 1 is dense */
    int top, bottom, left, right; /* pads; negative where inputs stay unread */
    int bias, relu;               /* conv: 0 or 1 */
    int alpha;                    /* add: 0 where it is 1, and otherwise its sign */
    int zi, zb, zo;               /* zero points; 0 for a tensor that has none */
} problem;

typedef enum step_kind {
    STEP_START,   /* once, before any output: the place for a crash */
    STEP_INPUT,   /* an input as stored: a code, or for quantize a float */
    STEP_PAD,     /* conv: the code that stands for an input outside the image */
    STEP_INPUT_B, /* add: the second operand's code */
    STEP_WEIGHT,  /* conv */
    STEP_PRODUCT, /* conv: (input - zero point) * weight */
    STEP_SUM,     /* conv: the finished accumulator */
    STEP_BIAS,    /* conv with a bias: the float */
    STEP_ALPHA,   /* add */
    STEP_REAL,    /* the result in steps of the output's scale, before ReLU and rounding */
    STEP_ROUNDED, /* after ReLU and rounding, with the zero point added, before saturation */
    STEP_OUTPUT   /* what is stored; NaN leaves the element unwritten */
} step_kind;

typedef struct step {
    step_kind kind;
    double value; /* an effect changes this */
    const problem *problem;
    const qc_stage *stage;    /* for the scales */
    int n, c, y, x;           /* the output element */
    int channel, row, column; /* conv: the tap, and its channel within the group */
} step;

typedef struct fault {
    const char *name;
    qc_op op;
    bool (*trigger)(const problem *p);
    void (*effect)(step *s);
    /* NULL, unless the fault needs certain values too, such as large sums or ties. Then it is a
     * Python regex, in any letter case, that finds any fair mention of those in a title. */
    const char *values;
} fault;

/* It ends with a fault of zeros. */
extern const fault faults[];

#endif
