"""Clients for the services that the user can ask for papers."""
