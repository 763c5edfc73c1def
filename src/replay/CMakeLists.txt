add_layer(replay USES fs_input fs_predict)
