add_layer(predict USES fs_detect)
