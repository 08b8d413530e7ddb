find_package(fmt REQUIRED)

foreach(name accuracy hard_tables satellite)
  add_executable(${name} ${name}.cpp)
  rbfn_configure(${name})
  target_link_libraries(${name} PRIVATE rbfn fmt::fmt)
endforeach()
