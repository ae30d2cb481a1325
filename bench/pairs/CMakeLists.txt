tamis_add_bench(pairs bench_scenes peer::jolt peer::embree peer::bullet peer::fcl)
