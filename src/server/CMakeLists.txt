pkg_check_modules(MICROHTTPD REQUIRED IMPORTED_TARGET libmicrohttpd)

add_layer(server USES fs_live fs_notify fs_report fs_project PkgConfig::MICROHTTPD)
