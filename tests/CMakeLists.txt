# unit/LAYER/NAME_test.c is a GLib test program, linked with that layer.
# The target LABEL_tests builds the programs that `ctest -L LABEL` runs.
set(threaded_layers agent base hosts input pipeline server store)

file(GLOB unit_tests CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR}/unit unit/*/*_test.c)
foreach(source ${unit_tests})
  cmake_path(GET source PARENT_PATH layer)
  cmake_path(GET source STEM name)
  add_executable(${name} unit/${source})
  target_link_libraries(${name} PRIVATE fs_${layer})
  target_compile_definitions(${name} PRIVATE FS_TEST_DATA="${CMAKE_CURRENT_SOURCE_DIR}/data")

  set(labels unit ${layer})
  if(layer IN_LIST threaded_layers)
    list(APPEND labels threaded)
  endif()
  foreach(label ${labels})
    if(NOT TARGET ${label}_tests)
      add_custom_target(${label}_tests)
    endif()
    add_dependencies(${label}_tests ${name})
  endforeach()

  add_test(NAME ${layer}/${name} COMMAND ${name})
  # GLib's own allocator would hide memory from the sanitizers.
  set_tests_properties(${layer}/${name} PROPERTIES LABELS "${labels}" TIMEOUT 300
                       ENVIRONMENT "G_SLICE=always-malloc;UBSAN_OPTIONS=print_stacktrace=1")
endforeach()
