"""The site: settings, URLs, the Celery app, accounts and the launcher."""
