"""From files to stored papers: readers feed one shared pipeline."""
