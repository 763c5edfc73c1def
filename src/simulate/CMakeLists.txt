add_layer(simulate USES fs_base)
