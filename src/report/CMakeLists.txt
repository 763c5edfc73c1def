pkg_check_modules(YAJL REQUIRED IMPORTED_TARGET yajl)

add_layer(report USES fs_evaluate fs_journal fs_replay PkgConfig::YAJL)
