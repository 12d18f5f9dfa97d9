add_subdirectory(judge)

add_library(qc_base STATIC base/base.c base/folder.c)
target_link_libraries(qc_base PUBLIC qc_results)

add_library(qc_runner STATIC
  runner/batch.c runner/channel.c runner/inquiry.c runner/interrupt.c runner/journal.c
  runner/process.c runner/queue.c runner/request.c runner/runner.c runner/service.c
  runner/trace.c runner/worker.c)
target_link_libraries(qc_runner PUBLIC qc_base qc_interface m)

add_library(qc_options STATIC options/help.c options/parse.c options/table.c)
target_link_libraries(qc_options PUBLIC qc_base)

add_library(qc_selection STATIC
  selection/batch_words.c
  selection/selection.c selection/shape_files.c selection/shard.c selection/sources.c)
target_link_libraries(qc_selection PUBLIC qc_cases qc_options qc_runner qc_lists)

add_library(qc_worker STATIC
  worker/adapter.c worker/catalogue.c worker/dump.c worker/plugin.c worker/service.c
  worker/timing.c)
target_link_libraries(qc_worker PUBLIC qc_builtin qc_judge qc_runner ${CMAKE_DL_LIBS})

file(GLOB program_sources CONFIGURE_DEPENDS commands/*.c selftest/*.c session/*.c)
add_executable(qconform main.c ${program_sources})
target_compile_definitions(qconform PRIVATE QC_VERSION="${PROJECT_VERSION}")
target_link_libraries(qconform PRIVATE qc_faults qc_render qc_triage qc_selection qc_worker)
set_target_properties(qconform PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
