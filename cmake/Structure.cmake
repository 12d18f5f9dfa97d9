# The program is not built from sources that break the rules in structure.txt.
set(stamp ${PROJECT_BINARY_DIR}/structure.checked)
add_custom_command(
  OUTPUT ${stamp}
  COMMAND ${CMAKE_COMMAND} -DROOT=${PROJECT_SOURCE_DIR} -DSTAMP=${stamp}
          -P ${CMAKE_CURRENT_LIST_DIR}/CheckStructure.cmake
  DEPENDS ${CMAKE_CURRENT_LIST_DIR}/CheckStructure.cmake ${CMAKE_CURRENT_LIST_DIR}/structure.txt
  DEPFILE ${stamp}.d
  COMMENT "Checking the structure of the sources"
  VERBATIM)
add_custom_target(structure ALL DEPENDS ${stamp})
add_dependencies(qconform structure)
