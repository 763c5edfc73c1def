add_layer(agent USES fs_config fs_notify fs_prevent fs_prometheus fs_report)
