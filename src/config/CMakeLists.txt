pkg_check_modules(INIH REQUIRED IMPORTED_TARGET inih)

add_layer(config USES fs_base PkgConfig::INIH)
