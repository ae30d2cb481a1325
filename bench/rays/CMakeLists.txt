tamis_add_bench(rays peer::embree peer::jolt)
