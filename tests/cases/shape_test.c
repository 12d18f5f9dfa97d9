#include "cases/shape.h"
#include "tests/unit.h"

#include <string.h>

static qc_shape parsed(const char *text) {
    qc_shape shape;
    qc_error error;
    assert_int_equal(qc_shape_parse(text, &shape, &error), QC_SHAPE_OK);
    return shape;
}

static void assert_axis(qc_axis axis, int output, int before, int after, int dilation) {
    const qc_window window = qc_axis_window(&axis);
    assert_int_equal(axis.output, output);
    assert_int_equal(window.pad_before, before);
    assert_int_equal(window.pad_after, after);
    assert_int_equal(window.dilation, dilation);
}

UNIT_TEST(defaults_are_benchdnns) {
    assert_int_equal(parsed("ic3ih224oc64oh112kh7sh2").batch, 2);
    assert_axis(parsed("ic3ih224oc64oh112kh7sh2").width, 112, 2, 3, 1);
    assert_axis(parsed("ic64ih56oc128oh28kh1sh2ph0").width, 28, 0, -1, 1);
    assert_axis(parsed("ic8ih10oc8kh3dh1").width, 6, 0, 0, 2);
    assert_axis(parsed("ic8ih10iw10oc8kh3kw3sh2ph1").height, 5, 1, 0, 1);
    assert_axis(parsed("ic8ih10iw10oc8kh3kw3sh2ph1").width, 8, 0, 0, 1);
    assert_axis(parsed("ic8iw10oc8kw3").height, 1, 0, 0, 1);
    assert_axis(parsed("ic8ih10oc8oh4kh2").height, 4, -2, -3, 1);
}

UNIT_TEST(a_deconv_deduces_its_output_and_its_pad_as_benchdnn_does) {
    static const struct {
        const char *text, *canonical;
        int output, before, after, dilation;
    } shapes[] = {
        {"ic8ih5oc4kh4sh2ph1", "mb2ic8ih5oc4kh4sh2ph1", 10, 1, 1, 1},
        {"ic8ih5oc4kh3sh3dh1", "mb2ic8ih5oc4kh3sh3dh1", 17, 0, 0, 2},
        {"ic8ih5oc4oh10kh3sh2ph1", "mb2ic8ih5oc4oh10kh3sh2ph1", 10, 1, 0, 1},
        {"ic8ih5oc4oh10kh3sh2", "mb2ic8ih5oc4oh10kh3sh2ph0", 10, 0, 1, 1},
        {"ic8ih5oc4oh10kh4sh2", "mb2ic8ih5oc4kh4sh2ph1", 10, 1, 1, 1},
        /* It divides toward zero. */
        {"ic8ih5oc4oh12kh1sh2", "mb2ic8ih5oc4oh12kh1sh2ph-1", 12, -1, -2, 1},
        {"ic8iw5oc4ow5kw3pw1", "mb2ic8iw5oc4kw3pw1", 5, 1, 1, 1},
    };
    qc_shape shape;
    qc_error error;
    for (size_t index = 0; index < sizeof shapes / sizeof *shapes; index++) {
        char text[QC_SHAPE_CAPACITY];
        assert_int_equal(qc_shape_parse_transposed(shapes[index].text, &shape, &error),
                         QC_SHAPE_OK);
        assert_axis(shape.width, shapes[index].output, shapes[index].before, shapes[index].after,
                    shapes[index].dilation);
        qc_shape_print(&shape, text);
        assert_string_equal(text, shapes[index].canonical);
    }
    assert_int_equal(qc_shape_parse_transposed("ic8ih2oc4kh3ph2", &shape, &error), QC_SHAPE_BAD);
    assert_non_null(strstr(error.text, "leaves no output"));
    assert_int_equal(qc_shape_parse_transposed("ic8ih1000000oc4kh3sh1000000", &shape, &error),
                     QC_SHAPE_BAD);
    assert_non_null(strstr(error.text, "reach past"));
}

UNIT_TEST(other_spellings_print_canonically) {
    static const char *const pairs[][2] = {
        {"g1_mb1_oc4ic3_kh3ih9sh1ph0dh0_n\"net:conv1*3\"", "mb1ic3ih9oc4kh3"},
        {"ic3ih9iw9oc4oh9ow9kh3kw3ph1pw1", "mb2ic3ih9oc4kh3ph1"},
        {"ic3ih224oc64oh112kh7sh2", "mb2ic3ih224oc64oh112kh7sh2ph2"},
        {"g2ic4ih1iw7oc2kh1kw2pw-1", "g2mb2ic4iw7oc2kw2pw-1"},
    };
    for (size_t index = 0; index < sizeof pairs / sizeof *pairs; index++) {
        char text[QC_SHAPE_CAPACITY];
        const qc_shape shape = parsed(pairs[index][0]);
        qc_shape_print(&shape, text);
        assert_string_equal(text, pairs[index][1]);
    }
}

UNIT_TEST(a_bad_shape_names_its_key_and_is_echoed) {
    static const char *const pairs[][2] = {
        {"ih9oc4kh3", "ic is missing"},
        {"ic3ih9oc4", "kh is missing"},
        {"ic3ih9oc4kh3sw2", "iw is missing"},
        {"g2ic3ih9oc4kh3", "ic3 is not a multiple of g2"},
        {"ic3ih2oc4kh3", "does not fit"},
        {"ic3ih9oc4kh3sh0", "sh needs a number"},
        {"ic3ih99999999999999999999oc4kh3", "ih needs a number"},
        {"ic3ih9oc4kh3n\"a ic4ih4oc4kh1", "quote is not closed"},
        {"ic3ih9oc4kh3n\"a\"sh2", "must come last"},
        {"ic3ih9oc4kh3na,ic4ih4oc4kh1", "must come last"},
        {"ic3ic4ih9oc4kh3", "ic is given twice"},
        {"ic3ih9oc4kh3xh2", "a key such as ic or kh at \"xh2\""},
        {"ic3ih9oc4oh1000000kh3sh1000000", "reach past"},
    };
    qc_shape shape;
    qc_error error;
    for (size_t index = 0; index < sizeof pairs / sizeof *pairs; index++) {
        assert_int_equal(qc_shape_parse(pairs[index][0], &shape, &error), QC_SHAPE_BAD);
        assert_non_null(strstr(error.text, pairs[index][0]));
        assert_non_null(strstr(error.text, pairs[index][1]));
    }
    assert_int_equal(qc_shape_parse("ic3id4ih9oc4kd1kh3", &shape, &error), QC_SHAPE_3D);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(defaults_are_benchdnns),
        cmocka_unit_test(a_deconv_deduces_its_output_and_its_pad_as_benchdnn_does),
        cmocka_unit_test(other_spellings_print_canonically),
        cmocka_unit_test(a_bad_shape_names_its_key_and_is_echoed)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
