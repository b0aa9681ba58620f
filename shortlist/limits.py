"""How much input is taken. docs/storage.md states these to the user."""

MB = 1024 * 1024

STREAM_BYTES = 8192 * MB  # a JSON Lines file, which is read a line at a time
FILE_BYTES = 256 * MB  # any other file, unpacked
UNPACK_RATIO = 200  # text packs about five to one, so this is a bomb
LINE_CHARS = 16 * MB  # one record of JSON Lines
NESTING = 100  # JSON, XML, YAML and LaTeX braces

TITLE_CHARS = 2_000
ABSTRACT_CHARS = 100_000
FIELD_CHARS = 4_000  # a venue, link, name or keyword
AUTHORS = 20_000  # of one paper; also its keywords, and its tags
NOTE_CHARS = 1_000_000
NAME_CHARS = 200  # a tag, key or saved search
LIST_NAME_CHARS = 1_000  # with the lists that it nests under

QUERY_CHARS = 2_000

REFERENCES = 10_000  # formatted at once
COMPARED = 2_000  # papers in one table
PDF_PAGES = 5_000
PDF_SECONDS = 60  # to read one
PDF_MEMORY = 1024 * MB  # of the process that reads it
PICTURE_SECONDS = 15  # to draw one page
PICTURE_SIDE = 4_000  # pixels

PAPERS = 2_800_000  # ever added to one library: the index gives its matches in a limited number of blocks of ids
LOG_BYTES = MB
