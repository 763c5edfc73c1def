# Sets web_folder and FORESTALL_WEB_FILES, the built page that cli/assets.c embeds.
set(FORESTALL_WEB "" CACHE PATH "A build of web/ to embed, instead of building it with npm")

set(web_source ${PROJECT_SOURCE_DIR}/web)
set(web_folder ${PROJECT_BINARY_DIR}/web)
if(FORESTALL_WEB)
  set(web_folder ${FORESTALL_WEB})
endif()
set(FORESTALL_WEB_FILES index.html app.js app.css icon.svg)
list(TRANSFORM FORESTALL_WEB_FILES PREPEND ${web_folder}/)

if(NOT FORESTALL_WEB)
  set(web_packages ${web_source}/node_modules/.package-lock.json)
  add_custom_command(OUTPUT ${web_packages}
    COMMAND npm ci --ignore-scripts --no-audit --no-fund --no-update-notifier --loglevel=error
    DEPENDS ${web_source}/package-lock.json
    WORKING_DIRECTORY ${web_source}
    COMMENT "Fetching the page's libraries" VERBATIM)

  file(GLOB_RECURSE web_inputs CONFIGURE_DEPENDS ${web_source}/src/* ${web_source}/public/*)
  file(GLOB web_settings CONFIGURE_DEPENDS ${web_source}/*.html ${web_source}/*.json ${web_source}/*.ts)
  add_custom_command(OUTPUT ${FORESTALL_WEB_FILES}
    COMMAND npm run --silent build -- --outDir ${web_folder} --emptyOutDir --logLevel warn
    DEPENDS ${web_packages} ${web_inputs} ${web_settings}
    WORKING_DIRECTORY ${web_source}
    COMMENT "Building the page" VERBATIM)
endif()
