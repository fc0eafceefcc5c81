# The three kinds of test: serial, on several ranks, and through the real binaries.

find_package(GTest REQUIRED)
find_package(rapidcheck REQUIRED)

# The first Python that has the test modules: often the system's, behind another one on the PATH.
if(NOT RANKWISE_PYTHON)
  find_program(python_on_path python3)
  foreach(python ${python_on_path} /usr/bin/python3)
    execute_process(COMMAND ${python} -c "import numpy, pytest" RESULT_VARIABLE missing ERROR_QUIET)
    if(NOT missing AND NOT RANKWISE_PYTHON)
      set(RANKWISE_PYTHON ${python} CACHE FILEPATH "A Python with NumPy and pytest")
    endif()
  endforeach()
  if(NOT RANKWISE_PYTHON)
    message(FATAL_ERROR "The tests need a Python with NumPy and pytest")
  endif()
endif()

# Lets Open MPI 4 and 5 run more ranks than cores, side by side with other tests, and as root in a container.
set(rankwise_test_environment
  OMPI_ALLOW_RUN_AS_ROOT=1 OMPI_ALLOW_RUN_AS_ROOT_CONFIRM=1 OMPI_MCA_mpi_yield_when_idle=1
  OMPI_MCA_rmaps_base_oversubscribe=1 OMPI_MCA_hwloc_base_binding_policy=none OMPI_MCA_odls_base_sigkill_timeout=0
  PRTE_MCA_rmaps_default_mapping_policy=:oversubscribe PRTE_MCA_hwloc_default_binding_policy=none
  RANKWISE_BIN=${CMAKE_RUNTIME_OUTPUT_DIRECTORY} RANKWISE_MPIEXEC=${MPIEXEC_EXECUTABLE}
  PYTHONDONTWRITEBYTECODE=1)

function(rankwise_register_test name)
  add_test(NAME ${name} COMMAND ${ARGN})
  set_tests_properties(${name} PROPERTIES ENVIRONMENT "${rankwise_test_environment}" TIMEOUT 900)
endfunction()

function(rankwise_test_program name)
  cmake_parse_arguments(ARG "" "" "SOURCES;LIBRARIES" ${ARGN})
  add_executable(test_${name} ${ARG_SOURCES})
  target_link_libraries(test_${name} PRIVATE rankwise_test_main ${ARG_LIBRARIES})
  set_target_properties(test_${name} PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
endfunction()

# rankwise_serial_test(NAME SOURCES file... [LIBRARIES target...])
function(rankwise_serial_test name)
  rankwise_test_program(${name} ${ARGN})
  rankwise_register_test(${name} test_${name})
endfunction()

# rankwise_mpi_test(NAME SOURCES file... [LIBRARIES target...])
# Runs at 1, 2, 3, 4 and 7 ranks, and fails if any rank does.
function(rankwise_mpi_test name)
  rankwise_test_program(${name} ${ARGN})
  foreach(ranks 1 2 3 4 7)
    rankwise_register_test(${name}_np_${ranks}
      ${MPIEXEC_EXECUTABLE} ${MPIEXEC_NUMPROC_FLAG} ${ranks} $<TARGET_FILE:test_${name}>)
    set_tests_properties(${name}_np_${ranks} PROPERTIES PROCESSORS ${ranks})
  endforeach()
endfunction()

# rankwise_tool_test(NAME FILE [PYTEST_OPTION...])
# A pytest file that drives the binaries, through tests/support/tools.py.
function(rankwise_tool_test name file)
  rankwise_register_test(${name} ${RANKWISE_PYTHON} -m pytest -q -rs -p no:cacheprovider
    ${CMAKE_CURRENT_SOURCE_DIR}/${file} ${ARGN})
endfunction()
