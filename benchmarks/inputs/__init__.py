"""What the benchmarks read. Each input is made once, and kept in LEXDIM_WORK."""
