add_executable(detector_speed detector_speed.c)
target_link_libraries(detector_speed PRIVATE fs_detect)

add_executable(tune_driver tune_driver.c)
target_link_libraries(tune_driver PRIVATE fs_evaluate)

add_executable(map_speed map_speed.c)
target_link_libraries(map_speed PRIVATE fs_project)

add_executable(model_studies model_studies.c)
target_link_libraries(model_studies PRIVATE fs_predict fs_hosts)

add_executable(closed_loop closed_loop.c)
target_link_libraries(closed_loop PRIVATE fs_agent)

add_executable(write_load write_load.c)
target_link_libraries(write_load PRIVATE fs_prometheus)
