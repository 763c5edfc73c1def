add_layer(base USES PkgConfig::GLIB Threads::Threads m)
