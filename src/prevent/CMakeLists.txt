add_layer(prevent USES fs_hosts)
