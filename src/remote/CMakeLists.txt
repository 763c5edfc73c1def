pkg_check_modules(CURL REQUIRED IMPORTED_TARGET libcurl)
pkg_check_modules(YAJL REQUIRED IMPORTED_TARGET yajl)

add_layer(remote USES fs_base PkgConfig::CURL PkgConfig::YAJL)
