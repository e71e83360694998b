"""Side-by-side measurements. Run each with `python -m benchmarks.NAME`."""
