add_layer(fleet USES fs_detect)
