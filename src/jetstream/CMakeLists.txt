pkg_check_modules(NATS REQUIRED IMPORTED_TARGET libnats)

add_layer(jetstream USES fs_base PkgConfig::NATS)
