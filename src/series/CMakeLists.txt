add_layer(series USES fs_base)
