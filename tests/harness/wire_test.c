#include "harness/protocol/wire.h"
#include "tests/unit.h"
#include "util/memory.h"

#include <math.h>
#include <stdlib.h>

#define NOT_UTF8 "caf\xe9\n"

UNIT_TEST(a_task_keeps_every_byte_and_bit) {
    const qc_task sent = {.action = QC_ACTION_DUMP,
                          .options = (const char *[]){"a=b", NOT_UTF8, NULL},
                          .seed = UINT64_MAX,
                          .repeat = 3,
                          .fault = "cut-grid",
                          .folder = NOT_UTF8};
    char *line = qc_task_encode(&sent);
    qc_received_task received;
    assert_true(qc_task_decode(line, &received));
    const qc_task *task = &received.task;
    assert_int_equal(task->action, QC_ACTION_DUMP);
    assert_int_equal(task->seed, UINT64_MAX);
    assert_int_equal(task->repeat, 3);
    assert_string_equal(task->folder, NOT_UTF8);
    assert_string_equal(task->options[1], NOT_UTF8);
    assert_null(task->options[2]);
    assert_string_equal(task->fault, "cut-grid");
    assert_null(task->library);
    qc_received_task_free(&received);
    free(line);
}

UNIT_TEST(a_reply_keeps_its_mismatch_and_whose_fault_it_is) {
    qc_mismatch mismatch = {.wrong = 1,
                            .values = {.floats = true,
                                       .first = {{{1, 2, 3, 4}, 0.1F, INFINITY, NAN}},
                                       .first_count = 1}};
    qc_mismatch_add_pattern(&mismatch, QC_PATTERN_LANE, "one lane");
    const qc_reply sent = {.record = {.status = QC_STATUS_FAIL, .mismatch = &mismatch},
                           .trouble = QC_TROUBLE_MEMORY};
    char *line = qc_reply_encode(&sent);
    qc_reply reply;
    assert_true(qc_reply_decode(line, &reply));
    assert_int_equal(reply.trouble, QC_TROUBLE_MEMORY);
    assert_int_equal(reply.record.mismatch->patterns[0].id, QC_PATTERN_LANE);
    const qc_wrong_element *first = reply.record.mismatch->values.first;
    assert_int_equal(first->at[3], 4);
    assert_true(first->lowest == 0.1F && first->highest == INFINITY && isnan(first->actual));
    qc_reply_free(&reply);
    free(line);
}

UNIT_TEST(what_a_backend_writes_to_the_channel_is_no_reply) {
    static const char *const lines[] = {"\n", "hello\n", "{}\n", "{\"status\":\"Pass\"}\n",
                                        "{\"record\":{\"status\":\"Pass\"},\"trouble\":99}\n"};
    for (size_t i = 0; i < QC_COUNT(lines); i++) {
        qc_reply reply;
        assert_false(qc_reply_decode(lines[i], &reply));
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_task_keeps_every_byte_and_bit),
        cmocka_unit_test(a_reply_keeps_its_mismatch_and_whose_fault_it_is),
        cmocka_unit_test(what_a_backend_writes_to_the_channel_is_no_reply),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
