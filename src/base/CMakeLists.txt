pkg_check_modules(ZSTD REQUIRED IMPORTED_TARGET libzstd)

add_layer(base USES PkgConfig::GLIB PkgConfig::ZSTD Threads::Threads m)
