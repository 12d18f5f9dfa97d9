qc_add_unit_test(queue_test qc_runner qc_cases)
qc_add_unit_test(rerun_test qc_runner)
qc_add_unit_test(budget_test qc_runner qc_cases)
qc_add_unit_test(wire_test qc_protocol)
qc_add_unit_test(shard_test qc_selection)

add_library(scripted_backend MODULE scripted_backend.c)
target_link_libraries(scripted_backend PRIVATE qc_interface)

add_library(rounding_backend MODULE rounding_backend.c)
target_link_libraries(rounding_backend PRIVATE qc_interface m)
target_compile_options(rounding_backend PRIVATE -frounding-math)

add_library(file_faults MODULE file_faults.c)
target_link_libraries(file_faults PRIVATE ${CMAKE_DL_LIBS})
target_compile_options(file_faults PRIVATE -fno-sanitize=all)
target_link_options(file_faults PRIVATE -fno-sanitize=all)

add_library(fault_layer MODULE fault_layer.c ../vulkan/imitation.c)
target_link_libraries(fault_layer PRIVATE qc_vulkan_headers)
# Reproducers load it too, and they have no sanitizer's runtime.
target_compile_options(fault_layer PRIVATE -fno-sanitize=all)
target_link_options(fault_layer PRIVATE -fno-sanitize=all)
file(GENERATE OUTPUT layers/fault_layer.json INPUT fault_layer.json.in)

foreach(name command_line selection survival driver_faults resume gate plugin tools shrink
             isolation resources output fuzz program)
  qc_add_e2e_test(${name}_test)
endforeach()
qc_add_e2e_test(examples_test LONG)
qc_add_e2e_test(disruption_test LONG)
