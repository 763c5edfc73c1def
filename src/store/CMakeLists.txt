pkg_check_modules(SQLITE REQUIRED IMPORTED_TARGET sqlite3)
pkg_check_modules(ZLIB REQUIRED IMPORTED_TARGET zlib)

add_layer(store USES fs_fleet PkgConfig::SQLITE PkgConfig::ZLIB)
