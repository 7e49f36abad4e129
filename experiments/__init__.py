"""Settings, runs and their work units; the pages, API and admin that show them."""
