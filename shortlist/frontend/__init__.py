"""What the app and the shell share: the config, the desktop, and charts and reports in words."""
