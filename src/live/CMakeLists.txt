pkg_check_modules(XXHASH REQUIRED IMPORTED_TARGET libxxhash)

add_layer(live USES fs_pipeline fs_prometheus PkgConfig::XXHASH)
