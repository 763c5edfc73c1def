pkg_check_modules(SQLITE REQUIRED IMPORTED_TARGET sqlite3)

add_layer(journal USES fs_base PkgConfig::SQLITE)
