file(GLOB sources CONFIGURE_DEPENDS *.c)
add_executable(forestall ${sources})
target_link_libraries(forestall PRIVATE fs_report fs_simulate)
set_target_properties(forestall PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
