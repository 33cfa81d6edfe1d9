# The gpu engine over a stand-in for NVIDIA's driver, which `dlopen` finds already loaded.
if(WARPGLASS_HAS_CUDA)
  add_library(mock_driver SHARED driver/mock/driver.cpp)
  set_target_properties(mock_driver PROPERTIES OUTPUT_NAME cuda SOVERSION 1
                        LIBRARY_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR}/mock_driver)
  target_link_libraries(mock_driver PRIVATE cuda_headers)
  warpglass_test(driver wg_planning mock_driver)
endif()
