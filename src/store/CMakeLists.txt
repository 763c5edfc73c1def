pkg_check_modules(SQLITE REQUIRED IMPORTED_TARGET sqlite3)
pkg_check_modules(ZLIB REQUIRED IMPORTED_TARGET zlib)
pkg_check_modules(XXHASH REQUIRED IMPORTED_TARGET libxxhash)

add_layer(store USES fs_fleet fs_jetstream PkgConfig::SQLITE PkgConfig::ZLIB PkgConfig::XXHASH)
