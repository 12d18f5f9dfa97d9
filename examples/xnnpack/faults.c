/* Shows a fault of XNNPACK (2022-02-16) without qconform: a deconv with a stride of 3 and one
 * output row writes past its output, and one with a single column crashes.
 *
 *     cc faults.c -o faults -lXNNPACK && ./faults
 */
#include <xnnpack.h>

#include <stdio.h>
#include <stdlib.h>

/* Of one pixel, by a 3x3 window. The pads cut the first rows and columns off the 3x3 result. */
static void deconv(uint32_t top, uint32_t left) {
    static const int8_t input[1 + XNN_EXTRA_BYTES] = {5};
    static const int8_t weights[9] = {1, 1, 1, 1, 1, 1, 1, 1, 1};
    int8_t output[64] = {0};
    const size_t size = (size_t)(3 - top) * (3 - left);
    printf("an output of %ux%u: ", 3 - top, 3 - left);
    (void)fflush(stdout);
    xnn_operator_t made = NULL;
    /* The output's zero point is 1, so that nothing it writes is 0. */
    if (xnn_create_deconvolution2d_nhwc_qs8(top, 0, 0, left, 3, 3, 3, 3, 1, 1, 1, 1, 1, 1, 1, 0, 1,
                                            1, weights, NULL, 1, 1, INT8_MIN, INT8_MAX, 0, &made) ||
        xnn_setup_deconvolution2d_nhwc_qs8(made, 1, 1, 1, 0, 0, input, output, NULL) ||
        xnn_run_operator(made, NULL)) {
        puts("refused");
        exit(EXIT_FAILURE);
    }
    xnn_delete_operator(made);
    int stray = 0;
    for (size_t index = size; index < sizeof output; index++) {
        stray += output[index] != 0;
    }
    printf("%d bytes were written past it\n", stray);
}

int main(void) {
    if (xnn_initialize(NULL) != xnn_status_success) {
        return EXIT_FAILURE;
    }
    deconv(1, 1);
    deconv(2, 0);
    deconv(0, 2);
    return EXIT_SUCCESS;
}
