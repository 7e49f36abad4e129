from django.contrib.auth import login
from django.contrib.auth.decorators import login_not_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_GET

from mipt_site.accounts.links import spend_link


@login_not_required
@require_GET
@never_cache
def enter(request: HttpRequest) -> HttpResponse:
    if user := spend_link(request.GET.get("token", "")):
        login(request, user, "django.contrib.auth.backends.ModelBackend")
    if request.user.is_authenticated:
        return redirect("home")
    return render(request, "accounts/sign_in.html", {"spent": True}, status=403)


@login_not_required
@require_GET
def sign_in(request: HttpRequest) -> HttpResponse:
    return render(request, "accounts/sign_in.html")
