pkg_check_modules(LIBVIRT REQUIRED IMPORTED_TARGET libvirt)
add_layer(hosts USES fs_base PkgConfig::LIBVIRT)
