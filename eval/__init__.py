"""The experiments behind docs/results.md. Run one as `scripts/run python -m eval.NAME`."""
