"""Datasets are changed on their own pages; the admin only inspects them."""

from django.contrib import admin

from experiments.admin import ReadOnlyAdmin
from experiments.models import Dataset


@admin.register(Dataset)
class DatasetAdmin(ReadOnlyAdmin):
    list_display = ["id", "name", "kind", "state", "owner", "created_at"]
    list_display_links = ["id", "name"]
    list_filter = ["kind", "owner"]
    list_select_related = ["owner", "run"]
    search_fields = ["name"]
    # Not `content` or `upload`, which would be loaded whole to show their names.
    fields = ["name", "owner", "kind", "state", "problem", "run", "options", "facts"]
