cmake_minimum_required(VERSION 3.25)
project(forestall VERSION 0.1.0 LANGUAGES C)

set(FORESTALL_SANITIZE "" CACHE STRING "Sanitizers to build with: address,undefined or thread")
set(FORESTALL_FUZZ "" CACHE STRING "With Clang: the seconds to fuzz each parser for")
option(FORESTALL_TESTS "Build the tests and the benchmark programs" OFF)

if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "" FORCE)
endif()
set(CMAKE_C_STANDARD 17)
set(CMAKE_C_EXTENSIONS ON)
set(CMAKE_C_FLAGS_RELEASE "-O2 -g")
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)

# Without contraction, every vector width rounds alike unless a kernel asks for a fused operation.
add_compile_options(-Wall -Wextra -Wshadow -Wformat=2 -Wstrict-prototypes -Wmissing-prototypes
                    -ffp-contract=off -fno-math-errno -fno-trapping-math)
add_compile_definitions(_GNU_SOURCE FS_VERSION="${PROJECT_VERSION}")
if(FORESTALL_SANITIZE)
  add_compile_options(-fsanitize=${FORESTALL_SANITIZE} -fno-sanitize-recover=all
                      -fno-omit-frame-pointer)
  add_link_options(-fsanitize=${FORESTALL_SANITIZE})
endif()
if(FORESTALL_FUZZ)
  add_compile_options(-fsanitize=fuzzer-no-link)
endif()

find_package(PkgConfig REQUIRED)
find_package(Threads REQUIRED)
pkg_check_modules(GLIB REQUIRED IMPORTED_TARGET glib-2.0>=2.74)

include(cmake/Layers.cmake)

# Lowest first: a layer may include only those that it names in USES, and theirs.
foreach(layer base config remote jetstream notify series hosts input prometheus detect project fleet
              store journal predict prevent replay pipeline live evaluate report agent server
              simulate cli)
  add_subdirectory(src/${layer})
endforeach()

if(FORESTALL_TESTS)
  enable_testing()
  add_subdirectory(tests)
  add_subdirectory(tests/fuzz)
  add_subdirectory(tests/hosts)
  add_subdirectory(bench)
endif()
