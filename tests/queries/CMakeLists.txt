# An oracle only: the library does not link it.
tamis_require(embree libembree-dev embree)

tamis_add_tests(queries embree)
