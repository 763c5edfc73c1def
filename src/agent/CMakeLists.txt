add_layer(agent USES fs_config fs_prevent fs_remote fs_report)
