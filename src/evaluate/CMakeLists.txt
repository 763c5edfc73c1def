add_layer(evaluate USES fs_pipeline)
