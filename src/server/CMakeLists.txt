pkg_check_modules(MICROHTTPD REQUIRED IMPORTED_TARGET libmicrohttpd)

add_layer(server USES fs_report fs_project PkgConfig::MICROHTTPD)
