from django.contrib import admin
from django.urls import include, path

admin.site.site_header = admin.site.site_title = "MIPT Lab administration"

urlpatterns = [
    path("", include("mipt_site.accounts.urls")),
    path("admin/", admin.site.urls),
    path("", include("experiments.urls")),
]
