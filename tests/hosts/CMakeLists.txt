# The real agent on real cgroups and VMs. Each skips, and says why, where it lacks the privileges.
set(FORESTALL_PYTHON /usr/bin/python3 CACHE FILEPATH "The Python that has pytest")

function(add_real_test name)
  add_test(NAME real-hosts/${name} WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR}
           COMMAND ${FORESTALL_PYTHON} -B -m pytest -q -rs -p no:cacheprovider ${ARGN})
  set_tests_properties(real-hosts/${name} PROPERTIES LABELS real-hosts TIMEOUT 600 RUN_SERIAL ON
                       ENVIRONMENT "FORESTALL=$<TARGET_FILE:forestall>"
                       SKIP_REGULAR_EXPRESSION "\n[0-9]+ skipped in")
endfunction()

add_real_test(cgroup test_cgroup_prevention.py)
add_real_test(libvirt test_cgroup_v2.py test_libvirt.py)
