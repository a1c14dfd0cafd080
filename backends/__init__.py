"""Each back end turns IR into something that runs."""
