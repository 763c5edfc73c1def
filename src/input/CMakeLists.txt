pkg_check_modules(ARCHIVE REQUIRED IMPORTED_TARGET libarchive)
pkg_check_modules(UCHARDET REQUIRED IMPORTED_TARGET uchardet)
pkg_check_modules(ZLIB REQUIRED IMPORTED_TARGET zlib)
pkg_check_modules(YAJL REQUIRED IMPORTED_TARGET yajl)
find_library(CSV_LIBRARY csv REQUIRED)

add_layer(input USES fs_series PkgConfig::ARCHIVE PkgConfig::UCHARDET PkgConfig::ZLIB
          PkgConfig::YAJL ${CSV_LIBRARY})
