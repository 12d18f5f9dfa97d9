set(CMAKE_C_STANDARD 11)
set(CMAKE_C_STANDARD_REQUIRED ON)
set(CMAKE_C_EXTENSIONS OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)

# POSIX, and what every C library has beside it. Only harness/os/ and the tests see glibc's own.
add_compile_definitions(_DEFAULT_SOURCE _XOPEN_SOURCE=700 _FILE_OFFSET_BITS=64)
add_compile_options(
  -Wall -Wextra -Wpedantic -Wshadow -Wformat=2 -Wvla
  "$<$<COMPILE_LANGUAGE:C>:-Wstrict-prototypes;-Wmissing-prototypes>"
  # A fused multiply-add would make seeded data and accepted ranges differ between platforms.
  -ffp-contract=off)
include_directories(${PROJECT_SOURCE_DIR})

if(QCONFORM_WERROR)
  add_compile_options(-Werror)
endif()

if(QCONFORM_SANITIZE)
  add_compile_options(-fsanitize=address,undefined,float-cast-overflow -fno-sanitize-recover=all
                      -fno-omit-frame-pointer -g)
  add_link_options(-fsanitize=address,undefined)
endif()
