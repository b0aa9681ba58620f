"""A stand-in for Zotero's local server, so that the Zotero Connector in a browser saves into the library."""

PORT = 23119  # where the extension looks
