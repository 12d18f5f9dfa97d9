#include "ref/layout.h"
#include "tests/unit.h"

#include <string.h>

#define ROOM 2048

static size_t read_sample(const qc_tensor *tensor, qc_layout layout, int8_t bytes[ROOM]) {
    char path[64];
    (void)snprintf(path, sizeof path, "layouts/%ux%ux%ux%u.%s.bin", tensor->n, tensor->c, tensor->h,
                   tensor->w, qc_layout_name(layout));
    FILE *file = fopen(path, "rb");
    assert_non_null(file);
    const size_t size = fread(bytes, 1, ROOM, file);
    assert_int_equal(fclose(file), 0);
    return size;
}

UNIT_TEST(packed_bytes_equal_another_backends) {
    const qc_tensor samples[] = {{.n = 1, .c = 3, .h = 5, .w = 5},
                                 {.n = 1, .c = 9, .h = 2, .w = 7},
                                 {.n = 2, .c = 5, .h = 3, .w = 6}};
    for (size_t index = 0; index < sizeof samples / sizeof *samples; index++) {
        qc_tensor tensor = samples[index];
        int8_t values[ROOM];
        read_sample(&tensor, QC_LAYOUT_NCHW, values);
        for (tensor.layout = QC_LAYOUT_4W; tensor.layout <= QC_LAYOUT_4H4W; tensor.layout++) {
            int8_t theirs[ROOM];
            int8_t ours[ROOM];
            const size_t size = read_sample(&tensor, tensor.layout, theirs);
            assert_int_equal(qc_layout_bytes(&tensor), qc_round_up(size, 16));
            qc_layout_unpack(&tensor, theirs, ours);
            assert_memory_equal(ours, values, qc_tensor_elements(&tensor));
            /* Packing over their bytes must change none: not the elements, and not the padding. */
            memcpy(ours, theirs, size);
            qc_layout_pack(&tensor, values, ours);
            assert_memory_equal(ours, theirs, size);
        }
    }
}

UNIT_TEST(each_element_has_a_slot_of_its_own) {
    for (uint32_t sizes = 0; sizes < 5 * 5 * 5 * QC_LAYOUT_COUNT; sizes++) {
        const qc_tensor tensor = {.layout = sizes / 125,
                                  .type = QC_TYPE_I32,
                                  .n = 2,
                                  .c = sizes % 5 + 1,
                                  .h = sizes / 5 % 5 + 1,
                                  .w = sizes / 25 % 5 + 2};
        int32_t values[ROOM];
        int32_t slots[ROOM] = {0};
        for (int32_t index = 0; index < ROOM; index++) {
            values[index] = index + 1;
        }
        qc_layout_pack(&tensor, values, slots);
        for (size_t index = 0; index < qc_tensor_elements(&tensor); index++) {
            const size_t row = index / tensor.w;
            const size_t offset =
                qc_layout_offset(&tensor, row / tensor.h / tensor.c, row / tensor.h % tensor.c,
                                 row % tensor.h, index % tensor.w);
            assert_true(offset < qc_layout_slots(&tensor));
            assert_int_equal(slots[offset], index + 1);
        }
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(packed_bytes_equal_another_backends),
                                       cmocka_unit_test(each_element_has_a_slot_of_its_own)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
