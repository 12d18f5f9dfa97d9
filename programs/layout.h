/* Where a program's data lies in its buffers. */
#ifndef QC_PROGRAMS_LAYOUT_H
#define QC_PROGRAMS_LAYOUT_H

#include "programs/program.h"

/* The push constants start with the device addresses of the input and the output buffer. */
#define QC_PROGRAM_ADDRESS_BYTES 16
#define QC_PROGRAM_MAX_PUSH_BYTES 128
#define QC_PROGRAM_MAX_UNIFORM_BYTES 16384
#define QC_PROGRAM_MAX_SHARED_BYTES 16384
#define QC_PROGRAM_MAX_BUFFER_BYTES (4u << 20)

/* Of set 0. The uniform buffer is the start of the input buffer. */
typedef enum qc_program_binding {
    QC_PROGRAM_INPUTS,
    QC_PROGRAM_OUTPUTS,
    QC_PROGRAM_UNIFORMS,
    QC_PROGRAM_BOTH /* an array of two descriptors: the inputs and the outputs */
} qc_program_binding;

/* The input buffer holds the uniform values and then the inputs. The output buffer starts with its
 * preset part: the buffer variables, and the outputs of which some byte may stay unwritten. That
 * part is filled before the dispatch, so that each of its bytes has one right value too. */
typedef struct qc_program_layout {
    uint32_t *offsets; /* by instruction, for those that lie in a buffer or the push constants */
    uint32_t uniform_bytes, input_bytes, push_bytes, preset_bytes, output_bytes, shared_bytes;
} qc_program_layout;

/* Both buffers have at least 32 bytes, and so has the preset part. */
qc_program_layout qc_program_lay_out(const qc_program *program);
void qc_program_layout_free(qc_program_layout *layout);

/* Each fills as many bytes as the layout gives it. */
void qc_program_write_inputs(const qc_program *program, const qc_program_layout *layout,
                             uint8_t *bytes);
void qc_program_write_preset(const qc_program *program, const qc_program_layout *layout,
                             uint8_t *bytes);
void qc_program_write_push(const qc_program *program, const qc_program_layout *layout,
                           uint8_t *bytes);

/* For an output or a buffer variable, its elements and their type; otherwise 0. */
uint32_t qc_program_result_length(const qc_program *program, uint32_t index, qc_value_type *type);

/* Whether it has any such, and so anything to check. */
bool qc_program_has_results(const qc_program *program);

/* The output or buffer variable that holds a byte of the output buffer, or QC_NO_VALUE. */
uint32_t qc_program_result_at(const qc_program *program, const qc_program_layout *layout,
                              uint32_t offset, uint32_t *element);

/* Little-endian. */
uint64_t qc_number_read(const uint8_t *bytes, unsigned bits);
void qc_number_write(uint8_t *bytes, unsigned bits, uint64_t number);

#endif
