tamis_add_bench(memory bench_scenes)
