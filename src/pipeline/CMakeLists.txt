add_layer(pipeline USES fs_input fs_store)
