from django.contrib.auth.views import LogoutView
from django.urls import path

from mipt_site.accounts import views

urlpatterns = [
    path("enter/", views.enter, name="enter"),
    path("sign-in/", views.sign_in, name="sign-in"),
    path("sign-out/", LogoutView.as_view(), name="sign-out"),
]
