qc_add_unit_test(queue_test qc_runner qc_cases)
qc_add_unit_test(rerun_test qc_runner)
qc_add_unit_test(shard_test qc_selection)

add_library(scripted_backend MODULE scripted_backend.c)
target_link_libraries(scripted_backend PRIVATE qc_interface)

add_library(fault_layer MODULE fault_layer.c ../vulkan/imitation.c)
target_link_libraries(fault_layer PRIVATE qc_vulkan_headers)
# Reproducers load it too, and they have no sanitizer's runtime.
target_compile_options(fault_layer PRIVATE -fno-sanitize=all)
target_link_options(fault_layer PRIVATE -fno-sanitize=all)
file(GENERATE OUTPUT layers/fault_layer.json INPUT fault_layer.json.in)

foreach(name command_line selection survival driver_faults resume gate plugin tools shrink)
  qc_add_e2e_test(${name}_test)
endforeach()
qc_add_e2e_test(examples_test LONG)
