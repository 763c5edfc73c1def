add_layer(predict USES fs_detect fs_store)
