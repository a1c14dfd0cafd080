"""One folder per dialect and one file per pass, with the helpers that the passes share."""
