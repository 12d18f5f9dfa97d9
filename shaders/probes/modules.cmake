# qc_add_probe(FAMILY SOURCE FORM... [DEFINES NAME=VALUE...]) makes the modules probe-FAMILY-FORM
# and probe-FAMILY-plain. Each is compiled with FORM_<form> defined, and holds no other form.
function(qc_add_probe family source)
  cmake_parse_arguments(probe "" "" "DEFINES" ${ARGN})
  foreach(form ${probe_UNPARSED_ARGUMENTS} plain)
    string(TOUPPER FORM_${form} macro)
    string(REPLACE - _ macro ${macro})
    set(needs "")
    if(form STREQUAL coop)
      set(needs COOPERATIVE_MATRIX)
    endif()
    qc_add_module(qc_modules probe-${family}-${form} probes/${source}.comp ${needs}
                  DEFINES ${macro} ${probe_DEFINES})
  endforeach()
endfunction()

qc_add_probe(loop loop single nested serial)

set(byte_forms extract indexed shift unpack32 unpack16 storage)
qc_add_probe(bytes-signed bytes ${byte_forms} DEFINES SIGNED)
qc_add_probe(bytes-unsigned bytes ${byte_forms})
qc_add_probe(bytes-pack bytes_pack insert shift locals)
qc_add_probe(bytes-float bytes_float f16 f32)
qc_add_probe(shorts shorts extract int16)
qc_add_probe(half-widen half_widen unpack f16)
qc_add_probe(half-narrow half_narrow pack f16)

qc_add_probe(dot-s dot packed vector DEFINES OPCODE=4450)
qc_add_probe(dot-u dot packed vector DEFINES OPCODE=4451)
qc_add_probe(dot-su dot packed vector DEFINES OPCODE=4452)
qc_add_probe(accsat-s dot packed vector DEFINES OPCODE=4453)
qc_add_probe(accsat-u dot packed vector DEFINES OPCODE=4454)
qc_add_probe(accsat-su dot packed vector DEFINES OPCODE=4455)

qc_add_probe(multiply multiply direct)
qc_add_probe(divide divide unsigned signed)
qc_add_probe(address address product)
qc_add_probe(int-to-float int_to_float convert)
qc_add_probe(float-to-int float_to_int convert)
qc_add_probe(round round even)
qc_add_probe(clamp-int clamp_int builtin)
qc_add_probe(clamp-float clamp_float builtin)
qc_add_probe(float-multiply float_multiply direct)
qc_add_probe(float-add float_add direct)
qc_add_probe(float-fma float_fma builtin)

qc_add_probe(component-read component_read
             constant-buffer constant-push constant-local uniform-buffer uniform-push uniform-local)
qc_add_probe(component-write component_write
             constant-local constant-storage uniform-local uniform-storage)

qc_add_probe(constant constant array count splat expression)
qc_add_probe(constant-shared constant_shared select)
qc_add_probe(local-size local_size constant only-x)

qc_add_probe(load load vector vector-host scalar-host sampled-image storage-image)

qc_add_probe(shared-struct shared_struct barrier)
qc_add_probe(shared-phases shared_phases reuse)
qc_add_probe(subgroup-sum subgroup_sum add)

qc_add_probe(order-push order_push dispatches)
qc_add_probe(order-scratch order_scratch rewrite)

qc_add_probe(branch branch divergent)

qc_add_probe(matrix matrix coop)
qc_add_probe(gemm gemm registers shared)

qc_add_probe(bytes-update bytes_update own neighbours)
qc_add_probe(bit-search bit_search builtin)
qc_add_probe(mixed-sign mixed_sign unsigned-types signed-types)
qc_add_probe(neighbour-store neighbour_store storage shared)
qc_add_probe(early-return early_return barrier)
