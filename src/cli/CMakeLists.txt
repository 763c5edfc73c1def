include(${PROJECT_SOURCE_DIR}/cmake/Web.cmake)

file(GLOB sources CONFIGURE_DEPENDS *.c)
add_executable(forestall ${sources} ${FORESTALL_WEB_FILES})
target_link_libraries(forestall PRIVATE fs_agent fs_server fs_simulate)
set_target_properties(forestall PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})

set(api_description ${PROJECT_SOURCE_DIR}/docs/openapi.yaml)
set_source_files_properties(assets.c PROPERTIES
  OBJECT_DEPENDS "${FORESTALL_WEB_FILES};${api_description}"
  COMPILE_DEFINITIONS "FS_WEB_FOLDER=\"${web_folder}\";FS_API_DESCRIPTION=\"${api_description}\"")
