add_layer(simulate USES fs_hosts)
