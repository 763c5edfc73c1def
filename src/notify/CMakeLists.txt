add_layer(notify USES fs_remote)
