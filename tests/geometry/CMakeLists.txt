# Oracles only: the library links neither.
tamis_require(box2d libbox2d-dev box2d)
tamis_require(fcl libfcl-dev fcl)

tamis_add_tests(geometry box2d::box2d fcl)
