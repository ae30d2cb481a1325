tamis_add_bench(arena)
