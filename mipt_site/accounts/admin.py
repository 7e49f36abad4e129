"""Accounts are changed on the members page alone, which also revokes what a change must."""

from django.contrib import admin
from django.contrib.auth.admin import GroupAdmin  # noqa: F401 (registered first, to be removed)
from django.contrib.auth.models import Group

admin.site.unregister(Group)
admin.site.site_header = admin.site.site_title = "MIPT Lab administration"
admin.site.index_title = "Stored records"
