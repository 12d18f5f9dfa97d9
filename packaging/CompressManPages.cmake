# Run by CPack on its staging folder. Debian's policy wants man pages compressed.
if(CPACK_GENERATOR STREQUAL DEB)
  file(GLOB_RECURSE pages ${CPACK_TEMPORARY_DIRECTORY}/*/man1/*.1)
  foreach(page ${pages})
    execute_process(COMMAND gzip -9 --no-name ${page} COMMAND_ERROR_IS_FATAL ANY)
  endforeach()
endif()
