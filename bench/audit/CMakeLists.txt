tamis_add_bench(audit tamis::io)
