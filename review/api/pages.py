"""The pages for people who use the API."""

from typing import cast

from django.contrib.auth.models import User
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_http_methods
from rest_framework.authtoken.models import Token


@require_http_methods(["GET", "POST"])
@never_cache
def token(request: HttpRequest) -> HttpResponse:
    user = cast(User, request.user)
    own, key = Token.objects.filter(user=user), None
    if "revoke" in request.POST:
        own.delete()
        return redirect("api-token")
    if request.method == "POST":
        made, is_new = Token.objects.get_or_create(user=user)
        key = made.key if is_new else None
    url = request.build_absolute_uri(reverse("api-document-list"))
    context = {"token": own.first(), "key": key, "documents_url": url}
    return render(request, "review/api/token.html", context)
