"""Runs compiled programs: buffers, threads and the object cache. Imports no compiler."""
