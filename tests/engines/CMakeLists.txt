# Real engines as oracles for the filter rules.
tamis_require(box2d libbox2d-dev box2d)
find_package(PkgConfig REQUIRED)
pkg_check_modules(bullet REQUIRED IMPORTED_TARGET bullet)
pkg_check_modules(ode REQUIRED IMPORTED_TARGET ode)

tamis_add_tests(engines box2d::box2d PkgConfig::bullet PkgConfig::ode)
