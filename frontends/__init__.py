"""Each front end reads one language and only builds IR."""
