pkg_check_modules(SNAPPY REQUIRED IMPORTED_TARGET snappy)

add_layer(prometheus USES fs_input fs_remote PkgConfig::SNAPPY)
