"""The practice page: `packing` compresses each question, and `page` puts them in one file."""
