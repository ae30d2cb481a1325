tamis_add_bench(world bench_scenes peer::jolt peer::bullet)
