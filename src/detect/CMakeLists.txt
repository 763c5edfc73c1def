add_layer(detect USES fs_series)
