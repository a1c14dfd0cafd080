"""What `make bench` measures. Answers are checked; timings are only reported. Linux only."""
