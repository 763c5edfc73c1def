add_executable(tune_driver tune_driver.c)
target_link_libraries(tune_driver PRIVATE fs_evaluate)
