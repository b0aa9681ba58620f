"""A paper's details as text: names, venues, dates, links, keys and tags."""
