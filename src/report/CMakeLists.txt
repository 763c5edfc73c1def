pkg_check_modules(YAJL REQUIRED IMPORTED_TARGET yajl)

add_layer(report USES fs_evaluate PkgConfig::YAJL)
