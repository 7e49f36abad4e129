from django.apps import AppConfig


class SiteConfig(AppConfig):
    name = "mipt_site"

    def ready(self) -> None:
        import mipt_site.celery  # noqa: F401 (it becomes the app of every shared task)
