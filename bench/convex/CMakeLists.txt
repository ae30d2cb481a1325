tamis_add_bench(convex peer::jolt peer::coal)
