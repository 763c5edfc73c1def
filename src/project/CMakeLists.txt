add_layer(project USES fs_detect)
